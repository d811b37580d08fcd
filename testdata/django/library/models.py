from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=80)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Author(Named):
    pass


class Publisher(Named):
    pass


class Genre(Named):
    pass


class Book(models.Model):
    title = models.CharField(max_length=80)
    author = models.ForeignKey(Author, models.CASCADE)
    publisher = models.ForeignKey(Publisher, models.SET_NULL, null=True, blank=True)
    status = models.CharField(max_length=9, choices={"draft": "Draft", "published": "Published"}, default="draft")
    published = models.DateField(null=True, blank=True)
    copies = models.PositiveIntegerField(default=1)
    signed = models.BooleanField(default=False)
    genres = models.ManyToManyField(Genre, blank=True)

    class Meta:
        ordering = ["title"]

    def __str__(self):
        return self.title


class Review(Named):
    book = models.ForeignKey(Book, models.CASCADE)
