from django.urls import path

from web.metagame import shares

urlpatterns = [path("games/<slug:game>/metagame/", shares.overview, name="metagame")]
