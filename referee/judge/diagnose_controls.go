package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"referee/models"
)

// variation is a setup with one thing changed, and that thing in words before and after.
type variation struct {
	name     string
	setup    models.Setup
	from, to string
}

// variations take each thing to the default, or away from it if that is where the finding was seen.
func variations(setup models.Setup) []variation {
	const narrowestDesktop = 768
	setup = setup.WithDefaults()
	usual := models.Setup{}.WithDefaults()

	screen, network, locale := setup, setup, setup
	screen.Viewport, network.Network, locale.Locale = usual.Viewport, usual.Network, usual.Locale
	if setup.Viewport.Width >= narrowestDesktop {
		screen.Viewport = setup.Viewport
		screen.Viewport.Width, screen.Viewport.Height = 390, 844
	}
	if setup.Network == usual.Network {
		network.Network, _ = models.NetworkPreset("slow-4g")
	}
	if strings.EqualFold(setup.Locale, usual.Locale) {
		locale.Locale = "de-DE"
	}
	// The slow one is last, so that it cannot use up the time of the others.
	return []variation{
		{"Viewport", screen, screenInWords(setup.Viewport), screenInWords(screen.Viewport)},
		{"Locale", locale, "in " + setup.Locale, "in " + locale.Locale},
		{"Network", network, networkInWords(setup.Network), networkInWords(network.Network)},
	}
}

func screenInWords(viewport models.Viewport) string {
	if viewport.Mobile || viewport.Touch {
		return fmt.Sprintf("at %d px wide on a mobile device", viewport.Width)
	}
	return fmt.Sprintf("at %d px wide", viewport.Width)
}

func networkInWords(network models.Network) string {
	if network == (models.Network{}) {
		return "at full speed"
	}
	return "on " + cmp.Or(network.Preset, "the throttled network")
}

func (q *inquiry) control(ctx context.Context, b models.Bundle, change variation) models.Control {
	unknown := func(reason string) models.Control {
		return models.Control{Varied: change.name, Result: models.ResultBlocked, Text: fmt.Sprintf("not known %s: %s", change.to, reason)}
	}
	resizes := slices.ContainsFunc(b.Steps, func(step models.Step) bool { return step.Action == models.ActionResize })
	if resizes && change.setup.Viewport != b.Setup.WithDefaults().Viewport {
		return unknown("the steps set the size themselves")
	}
	b.Setup = change.setup
	attempt := q.replay(ctx, b)
	if attempt.Result == models.ResultHeld {
		// "Only" sends a developer down one road, so a single replay is not enough for it.
		if attempt = q.replay(ctx, b); attempt.Result == models.ResultReproduced {
			return unknown("one replay passed and one failed")
		}
	}
	switch attempt.Result {
	case models.ResultHeld:
		return models.Control{Varied: change.name, Result: attempt.Result, Text: fmt.Sprintf("only %s: 2 of 2 replays passed %s", change.from, change.to)}
	case models.ResultReproduced:
		return models.Control{Varied: change.name, Result: attempt.Result, Text: "also fails " + change.to}
	default:
		return unknown(attempt.Message)
	}
}
