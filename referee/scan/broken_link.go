package scan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"referee/models"
)

// missingPage is a linked address that does not exist.
type missingPage struct {
	target *target
	status int
}

// reportBrokenLinks comes last, since a link that a person can see may turn up after a hidden one.
func (c *crawl) reportBrokenLinks() {
	if c.rules.brokenLink == nil {
		return
	}
	c.covered.Applied[brokenLinkRule] = c.covered.Pages
	for _, missing := range c.missing {
		to, status := missing.target, missing.status
		if c.examined[to.address] {
			// An application in the page knows the address, and a click has led there.
			continue
		}
		if to.from == nil {
			c.covered.AddGap(to.address, fmt.Sprintf("it answers %d, but only hidden links lead to it", status))
			continue
		}
		check := c.rules.brokenLink.Check
		check.Bundle.Title = fmt.Sprintf("The link from %.120s to %.120s answers %d", to.from.address, to.address, status)
		// The keyboard also reaches a link that lies under a cookie banner.
		follow := models.Step{Action: models.ActionPress, Selector: "a[href=" + cssString(to.link.Href) + "] >> nth=0", Key: "Enter"}
		check.Bundle.Steps = []models.Step{goTo(to.from.address), follow}
		if to.from.way != nil {
			check.Bundle.Steps = append(slices.Clone(to.from.way), follow)
		}
		if to.link.NewTab {
			check.Bundle.Steps = append(check.Bundle.Steps, models.Step{Action: models.ActionTab, Index: 1})
		}
		c.found.add(Finding{Page: to.from.address, Check: check}, nil)
	}
}

func cssString(text string) string {
	var quoted strings.Builder
	for _, letter := range text {
		if letter == '"' || letter == '\\' || unicode.IsControl(letter) {
			fmt.Fprintf(&quoted, `\%x `, letter)
		} else {
			quoted.WriteRune(letter)
		}
	}
	return `"` + quoted.String() + `"`
}
