import json

from django.contrib import admin
from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from library.models import Author, Book


def books(request):
    """What the database holds, one book a line, for the tests to judge by."""
    return HttpResponse("".join(
        f"{book.title} | {book.author} | {book.publisher} | {book.status} | {book.published} | copies={book.copies}"
        f" | signed={book.signed} | genres={','.join(map(str, book.genres.all()))}"
        f" | reviews={','.join(map(str, book.review_set.all()))}\n"
        for book in Book.objects.all()
    ), content_type="text/plain")


@csrf_exempt
def api(request):
    """Adds, lists and deletes books for a suite, if its user may."""
    if not request.user.has_perm("library.add_book"):
        return JsonResponse({"error": "forbidden"}, status=403)
    if request.method == "POST":
        book = Book.objects.create(author=Author.objects.get(name="Austen"), **json.loads(request.body))
        return JsonResponse({"id": book.id, "title": book.title}, status=201)
    found = Book.objects.filter(title__contains=request.GET["title"])
    if request.method == "DELETE":
        Author.objects.filter(name__contains=request.GET["title"]).delete()
        found.delete()
    return JsonResponse({"books": list(found.values("id", "title", "status", "copies"))})


urlpatterns = [
    path("api/books", api),
    path("admin/", admin.site.urls),
    path("books", books),
    path("favicon.ico", lambda request: HttpResponse(status=204)),
]
