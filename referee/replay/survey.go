package replay

import (
	"context"
	"slices"
)

// Link is a link in the top frame of a surveyed page.
type Link struct {
	// URL is where it leads, and Href is its attribute as the page wrote it.
	URL  string `json:"url"`
	Href string `json:"href"`
	// Label is its text together with its accessible names.
	Label    string `json:"label"`
	Visible  bool   `json:"visible"`
	NewTab   bool   `json:"newTab"`
	Download bool   `json:"download"`
	// Acts is set if its markup says that it sends something other than a GET, or asks for confirmation.
	Acts bool `json:"acts"`
}

// noteLinks leaves out the links that hold a secret, which would end up in a bundle.
func (a *attempt) noteLinks(ctx context.Context) (err error) {
	a.links, err = runIn[[]Link](ctx, a, a.watch.tab().top(), "the page", "links", arguments{})
	a.links = slices.DeleteFunc(a.links, func(link Link) bool { return a.secrets.Remove(link.URL) != link.URL })
	return err
}
