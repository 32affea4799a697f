// Package views turns data into HTML: one file for each page or panel, built from the components in components.templ
// and form.templ. Pages hold no inline script or style, which the Content-Security-Policy would refuse.
//
// Names that were added after the first release are exported for Referee's own packages, and are not offered to
// other programs.
package views
