"""The pages for people who have a link and no account. They need the `web` extra. See docs/guest-page.md.

`app` lists the routes, `guard` stands before all of them, `reception` finds a link's owner, and `pages`
renders. Addresses in a page are relative, so any path prefix works.
"""
