"""qetriage in Weblate.

Weblate imports `checks` while its models load and `addons` needs those models, so nothing is imported here.
"""
