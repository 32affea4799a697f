package bundle

import (
	"strings"
	"time"
	_ "time/tzdata" // so that a zone is known or unknown alike on every machine
	"unicode"

	"golang.org/x/text/language"

	"referee/models"
)

const (
	maxPixels = 10_000
	// maxArea is in the screen's own pixels, of which a browser keeps several copies. A 5K screen fits.
	maxArea = 4096 * 4096
)

// checkSizes refuses a window or an address that would cost far more than any page.
func checkSizes(b models.Bundle, found *faults) {
	viewport := b.Setup.WithDefaults().Viewport
	checkArea := func(field string, width, height int) {
		if float64(width*height)*viewport.Scale*viewport.Scale > maxArea {
			found.add(field, "%d × %d at scale %g is more than the limit of 4096 × 4096 pixels; choose a smaller window", width, height, viewport.Scale)
		}
	}
	checkArea("setup.viewport", viewport.Width, viewport.Height)
	checkSteps := func(field string, steps []models.Step) {
		for i, step := range steps {
			checkArea(item(field, i), step.Width, step.Height)
			if len(step.URL) > models.LongestAddress {
				found.add(item(field, i), "its address is longer than the limit of %d bytes", models.LongestAddress)
			}
		}
	}
	checkSteps("steps", b.Steps)
	checkSteps("cleanup", b.Cleanup)
}

func readSetup(v value) models.Setup {
	o := v.object("base_url", "viewport", "user_agent", "network", "account", "locale", "timezone", "color_scheme", "time")
	viewport := o.get("viewport").object("width", "height", "scale", "mobile", "touch")
	return models.Setup{
		BaseURL: o.get("base_url").word(),
		Viewport: models.Viewport{
			Width:  viewport.get("width").whole(0, 1, maxPixels),
			Height: viewport.get("height").whole(0, 1, maxPixels),
			Scale:  viewport.get("scale").number(0, 0.1, 5),
			Mobile: viewport.get("mobile").boolean(false),
			Touch:  viewport.get("touch").boolean(false),
		},
		UserAgent:   readHeaderValue(o.get("user_agent")),
		Network:     readNetwork(o.get("network")),
		Account:     o.get("account").trimmed(),
		Locale:      readLocale(o.get("locale")),
		Timezone:    readTimezone(o.get("timezone")),
		ColorScheme: oneOf(o.get("color_scheme"), "light", "dark", "no-preference"),
		Time:        readTime(o.get("time")),
	}
}

func readTime(v value) string {
	text := v.word()
	if _, err := time.Parse(time.RFC3339, text); text != "" && err != nil {
		v.fail("%s is not a time with its zone; write one such as 2031-01-31T12:00:00Z", v.shown(text))
	}
	return text
}

func readHeaderValue(v value) string {
	text := v.trimmed()
	if strings.ContainsFunc(text, unicode.IsControl) {
		v.fail("is sent as a header, so it must be one line with no control characters")
	}
	return text
}

func readNetwork(v value) models.Network {
	if v.present() && v.shape != shapeMapping {
		network, _ := models.NetworkPreset(oneOf(v, "none", "fast-4g", "slow-4g", "3g"))
		return network
	}
	o := v.object("latency_ms", "down_kbps", "up_kbps")
	return models.Network{
		LatencyMS: o.get("latency_ms").number(0, 0, 60_000),
		DownKbps:  o.get("down_kbps").number(0, 0, 10_000_000),
		UpKbps:    o.get("up_kbps").number(0, 0, 10_000_000),
	}
}

func readLocale(v value) string {
	text := v.word()
	if text == "" {
		return ""
	}
	tag, err := language.Raw.Parse(text)
	if base, _, _ := tag.Raw(); err != nil || base.String() == "und" {
		v.fail("%s is not a locale; write a language tag such as en-US or de-DE", v.shown(text))
	}
	return tag.String()
}

func readTimezone(v value) string {
	name := v.word()
	if strings.EqualFold(name, "UTC") {
		return "UTC"
	}
	// Go also takes the names of files beside the zones, which no browser knows.
	isZone := name == "" || unicode.IsUpper(rune(name[0])) && name != "Local" && name != "Factory"
	if _, err := time.LoadLocation(name); err != nil || !isZone {
		v.fail("%s is not a time zone; write an IANA name such as Europe/Berlin, or UTC", v.shown(name))
	}
	return name
}
