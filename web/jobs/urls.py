from django.urls import path

from web.jobs import views

urlpatterns = [
    path("jobs/", views.listing, name="jobs"),
    path("jobs/<slug:id>/", views.progress, name="job"),
]
