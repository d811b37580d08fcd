from django.contrib import admin
from django.http import HttpResponse
from django.urls import path

from library.models import Book


def books(request):
    """What the database holds, one book a line, for the tests to judge by."""
    return HttpResponse("".join(
        f"{book.title} | {book.author} | {book.publisher} | {book.status} | {book.published} | copies={book.copies}"
        f" | signed={book.signed} | genres={','.join(map(str, book.genres.all()))}"
        f" | reviews={','.join(map(str, book.review_set.all()))}\n"
        for book in Book.objects.all()
    ), content_type="text/plain")


urlpatterns = [
    path("admin/", admin.site.urls),
    path("books", books),
    path("favicon.ico", lambda request: HttpResponse(status=204)),
]
