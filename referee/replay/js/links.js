// Lists a page's links for a crawler.

const MOST_LINKS = 5000;
// What Rails, Turbo and htmx put on a link that does more than load a page.
const ACTING = '[data-method]:not([data-method=get i]), [data-turbo-method]:not([data-turbo-method=get i]), '
  + '[data-confirm], [data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete], [hx-confirm]';

function links() {
  guardAgainstForms();
  const baseTarget = document.querySelector('base[target]')?.target ?? '';
  return descendants(document).filter(element => element instanceof HTMLAnchorElement && element.href).slice(0, MOST_LINKS).map(link => ({
    url: link.href,
    href: link.getAttribute('href').toWellFormed(),
    label: collapse([link.textContent, link.ariaLabel, link.title, link.querySelector('img')?.alt].join(' ')).slice(0, 200).toWellFormed(),
    visible: isVisible(link),
    newTab: !['', '_self', '_parent', '_top'].includes((link.target || baseTarget).toLowerCase()),
    download: link.hasAttribute('download'),
    acts: is(link, ACTING),
  }));
}
