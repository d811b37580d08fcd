"""Fills the new database at $DATABASE and serves the admin. usage: python -B serve.py PORT"""
import datetime
import os
import sys

import django
from django.core.management import call_command

os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
django.setup()

from django.contrib.auth.models import Permission, User
from library.models import Author, Book, Genre, Publisher

call_command("migrate", run_syncdb=True, verbosity=0)
User.objects.create_superuser("ada", password="ada-password")
viewer = User.objects.create_user("bob", password="bob-password", is_staff=True)
viewer.user_permissions.add(Permission.objects.get(codename="view_book"))

authors = [Author.objects.create(name=name) for name in ("Austen", "Borges", "Calvino")]
publishers = [Publisher.objects.create(name=name) for name in ("Faber", "Penguin", "Picador", "Vintage")]
for name in ("Crime", "Essay", "Fantasy", "History", "Poetry", "Travel"):
    Genre.objects.create(name=name)
for n in range(1, 61):
    Book.objects.create(
        title=f"Book {n:02}", author=authors[n % 3], publisher=publishers[n % 4], copies=n * 7 % 61,
        status="draft" if n % 2 else "published", signed=n % 5 == 0,
        published=datetime.date(2020 + n % 4, 1 + n % 12, 10),
    )

call_command("runserver", "127.0.0.1:" + sys.argv[1], use_reloader=False)
