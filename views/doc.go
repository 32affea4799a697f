// Package views turns data into HTML: one file for each page or panel, built from the components in components.templ
// and form.templ. Pages hold no inline script or style, which the Content-Security-Policy would refuse.
package views
