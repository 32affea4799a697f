package replay

import (
	"cmp"
	"context"
	"slices"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/replay/internal/number"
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

// surveyPage leaves out the links and the controls that hold a secret, which would end up in a bundle.
func (a *attempt) surveyPage(ctx context.Context) (err error) {
	top := a.watch.tab().top()
	holdsSecret := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return a.secrets.Remove(text) != text })
	}
	if a.links, err = runIn[[]Link](ctx, a, top, "the page", "links", arguments{}); err != nil {
		return err
	}
	a.links = slices.DeleteFunc(a.links, func(link Link) bool { return holdsSecret(link.URL) })

	page, err := runIn[inventory.Page](ctx, a, top, "the page", "inventory", arguments{Attribute: cmp.Or(a.job.Project.TestID, models.DefaultTestID)})
	if err != nil {
		return err
	}
	page.Controls = slices.DeleteFunc(page.Controls, func(c inventory.Control) bool {
		return holdsSecret(c.Locator, c.Name, c.URL, c.Placeholder) || holdsSecret(c.Options...)
	})
	for _, piece := range page.Pieces() {
		if read, err := number.Parse(piece.Text, page.Language, a.setup.Locale); err == nil {
			piece.Number = &read
		}
	}
	a.inventory = page
	return nil
}
