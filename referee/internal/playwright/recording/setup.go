package recording

import (
	"encoding/json"
	"slices"
	"strings"

	"referee/models"
)

// options are those of a browser context. The raw ones are only looked at for whether they are there.
type options struct {
	BaseURL           string                      `json:"baseURL"`
	Viewport          struct{ Width, Height int } `json:"viewport"`
	DeviceScaleFactor float64                     `json:"deviceScaleFactor"`
	IsMobile          bool                        `json:"isMobile"`
	HasTouch          bool                        `json:"hasTouch"`
	UserAgent         string                      `json:"userAgent"`
	Locale            string                      `json:"locale"`
	TimezoneID        string                      `json:"timezoneId"`
	ColorScheme       string                      `json:"colorScheme"`
	Offline           bool                        `json:"offline"`
	StorageState      json.RawMessage             `json:"storageState"`
	HTTPCredentials   json.RawMessage             `json:"httpCredentials"`
	ExtraHTTPHeaders  json.RawMessage             `json:"extraHTTPHeaders"`
	Geolocation       json.RawMessage             `json:"geolocation"`
	Permissions       json.RawMessage             `json:"permissions"`
}

func (r *Recording) takeSetup(visit, runner *context, lists []eventList) error {
	o := visit.Options
	first, err := firstRequest(visit, lists)
	if err != nil {
		return err
	}
	r.Setup = models.Setup{
		Viewport:  models.Viewport{Width: o.Viewport.Width, Height: o.Viewport.Height, Scale: o.DeviceScaleFactor, Mobile: o.IsMobile, Touch: o.HasTouch || o.IsMobile},
		UserAgent: o.UserAgent, Locale: o.Locale, Timezone: o.TimezoneID,
	}
	if slices.Contains([]string{"light", "dark", "no-preference"}, o.ColorScheme) {
		r.Setup.ColorScheme = o.ColorScheme
	}
	if r.Setup.Locale == "" {
		r.Setup.Locale, _, _ = strings.Cut(first.header("Accept-Language"), ",")
	}

	// Newer traces keep few options, but their runner names each one that the test has set.
	isSet := func(option string) bool {
		return slices.ContainsFunc(runner.calls, func(c *call) bool { return c.Title == `Fixture "`+option+`"` })
	}
	for _, left := range []struct {
		is      bool
		warning string
	}{
		{o.StorageState != nil || isSet("storageState") || first.header("Cookie") != "",
			"The visit began with a stored session (storageState), which is never copied. To be signed in, name an account."},
		{o.HTTPCredentials != nil || o.ExtraHTTPHeaders != nil || isSet("httpCredentials") || isSet("extraHTTPHeaders"),
			"Its httpCredentials and extraHTTPHeaders are not copied. The project has basic_auth and headers for them."},
		{o.TimezoneID == "" && isSet("timezoneId"), "The test set a time zone that the trace does not record. If it matters, add timezone to the setup."},
		{o.ColorScheme == "" && isSet("colorScheme"), "The test set a colour scheme that the trace does not record. If it matters, add color_scheme to the setup."},
		{o.Offline || o.Geolocation != nil || o.Permissions != nil || isSet("offline") || isSet("geolocation") || isSet("permissions"),
			"Its options offline, geolocation and permissions are left out."},
		{visit.BrowserName != "chromium", "It was recorded in another browser than Chromium, in which it is replayed."},
	} {
		if left.is {
			r.warn("%s", left.warning)
		}
	}
	return nil
}

type request struct {
	Headers []struct{ Name, Value string }
}

func (r request) header(name string) string {
	for _, header := range r.Headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// firstRequest is one that no answer can have given a cookie to.
func firstRequest(visit *context, lists []eventList) (request, error) {
	at := slices.IndexFunc(lists, func(list eventList) bool { return list.name == strings.TrimSuffix(visit.name, ".trace")+".network" })
	if at < 0 {
		return request{}, nil
	}
	var first struct{ Snapshot struct{ Request request } }
	err := lists[at].eachLine(func(line []byte) error {
		if err := json.Unmarshal(line, &first); err != nil {
			return err
		}
		return errEnough
	})
	return first.Snapshot.Request, err
}
