import csv

from django.contrib import admin
from django.http import HttpResponse

from .models import Author, Book, Genre, Publisher, Review

admin.site.register([Author, Genre])
admin.site.register(Publisher, search_fields=["name"])


class ReviewInline(admin.TabularInline):
    model = Review
    extra = 0


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ["title", "author", "status", "published", "signed", "copies"]
    list_editable = ["copies"]
    list_filter = ["status", "author", "signed"]
    list_per_page = 25
    search_fields = ["title"]
    autocomplete_fields = ["publisher"]
    filter_horizontal = ["genres"]
    inlines = [ReviewInline]
    actions = ["publish", "export"]

    @admin.action(description="Publish selected books", permissions=["change"])
    def publish(self, request, books):
        self.message_user(request, f"Published {books.update(status='published')} books.")

    @admin.action(description="Export as CSV")
    def export(self, request, books):
        response = HttpResponse(content_type="text/csv")
        response["Content-Disposition"] = "attachment; filename=books.csv"
        csv.writer(response, lineterminator="\n").writerows(books.values_list("title", "author__name"))
        return response
