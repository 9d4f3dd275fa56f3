"""Reaching text that is in another chapter."""

ALL_CHAPTERS = "try { localStorage.setItem('qlab-one-page', 'true') } catch {}"
"""For `open_page(before=...)`: the reader has chosen to see all chapters on one page."""


def open_contents(page):
    page.locator("#contents > summary").click()
    return page.locator("#contents")


def turn_to(page, selector):
    """Go by the contents to the chapter that holds `selector`, and give its locator."""
    target = page.locator(selector)
    title = target.first.evaluate(
        "(part) => part.closest('.chapter:not(.shown)')?.querySelector('h1').id"
    )
    if title:
        open_contents(page).locator(f'#outline a[href="#{title}"]').click()
    return target
