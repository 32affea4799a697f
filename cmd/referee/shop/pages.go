package shop

import (
	"bytes"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// pages are the templates by name, each inside the layout.
type pages map[string]*template.Template

func parsePages() (pages, error) {
	names, err := fs.Glob(files, "templates/pages/*.html")
	if err != nil {
		return nil, err
	}
	parsed := pages{}
	for _, name := range names {
		page, err := template.ParseFS(files, "templates/layout.html", "templates/parts.html", name)
		if err != nil {
			return nil, err
		}
		parsed[strings.TrimSuffix(path.Base(name), ".html")] = page
	}
	return parsed, nil
}

// frame is what the layout shows around a page.
type frame struct {
	Title, Path     string
	Categories      []category
	CartCount       int
	SignedIn, Buggy bool
	// Page is whatever the page's own template reads.
	Page any
}

func (s *Shop) render(w http.ResponseWriter, r *http.Request, status int, name, title string, page any) {
	var html bytes.Buffer
	err := s.pages[name].Execute(&html, frame{title, r.URL.Path, categories(), cartOf(r).Count, signedIn(r), s.buggy(), page})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w)
}

func (s *Shop) plainPage(name, title string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { s.render(w, r, http.StatusOK, name, title, nil) }
}

func (s *Shop) problem(w http.ResponseWriter, r *http.Request, status int, title, advice string) {
	s.render(w, r, status, "problem", title, advice)
}

func (s *Shop) notFound(w http.ResponseWriter, r *http.Request) {
	s.problem(w, r, http.StatusNotFound, "Nothing grows here", "There is no such page. Try the search, or one of the categories.")
}
