package handlers

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/bundle"
	"referee/views"
)

// SiteSettings shows where the site is, and how to be signed in on it.
func (p *Pages) SiteSettings(c echo.Context) error { return p.showSettings(c, siteTab()) }

// SaveSite changes how the site is reached, and its accounts.
func (p *Pages) SaveSite(c echo.Context) error { return p.saveSettings(c, siteTab()) }

// ObservationSettings shows the observations that every bundle and rule may use.
func (p *Pages) ObservationSettings(c echo.Context) error {
	return p.showSettings(c, observationsTab())
}

// SaveObservations changes the project's observations.
func (p *Pages) SaveObservations(c echo.Context) error { return p.saveSettings(c, observationsTab()) }

// The accounts and the gate share a tab with the addresses, the proxy and the certificates, because a change of those
// takes their secrets again.
func siteTab() settingsTab {
	return settingsTab{path: "settings/site", fill: fillSite, read: readSite, view: views.SiteSettings}
}

func fillSite(project models.Project) url.Values {
	values := url.Values{
		"name":                {project.Name},
		"base_url":            {project.BaseURL},
		"reset.url":           {project.Reset.URL},
		"health.url":          {project.Health.URL},
		"health.contains":     {project.Health.Contains},
		"tls.ca":              {project.TLS.CA},
		"tls.insecure":        {tickText(project.TLS.Insecure)},
		"proxy.url":           {project.Proxy.URL},
		"proxy.bypass":        {strings.Join(project.Proxy.Bypass, "\n")},
		"headers":             {headersText(project.Headers)},
		"basic_auth.username": {project.BasicAuth.Username},
		"basic_auth.password": {project.BasicAuth.Password},
		"accounts":            {bundle.WriteAccounts(project)},
		"origins":             {strings.Join(project.Origins, "\n")},
		"third_party":         {strings.Join(project.ThirdParty, "\n")},
		"block":               {strings.Join(project.Block, "\n")},
		"ignore_requests":     {strings.Join(project.IgnoreRequests, "\n")},
		"ignore_errors":       {strings.Join(project.IgnoreErrors, "\n")},
		"suites":              {strings.Join(project.Suites, "\n")},
		"test_id":             {project.TestID},
	}
	for i, overlay := range project.Overlays {
		row := rowPrefix("overlays", i+1)
		values.Set(row+"when", overlay.When)
		values.Set(row+"click", overlay.Click)
	}
	return values
}

func readSite(form *views.Form, project *models.Project) {
	text := func(name string) string { return strings.TrimSpace(form.Values.Get(name)) }
	project.Name, project.BaseURL, project.Reset.URL = text("name"), text("base_url"), text("reset.url")
	project.Health = models.Health{URL: text("health.url"), Contains: form.Values.Get("health.contains")}
	project.TLS = models.TLS{CA: text("tls.ca"), Insecure: text("tls.insecure") != ""}
	project.Proxy = models.Proxy{URL: text("proxy.url"), Bypass: linesIn(form, "proxy.bypass")}
	project.Headers = headersIn(form, "headers")
	project.BasicAuth = models.BasicAuth{Username: text("basic_auth.username"), Password: form.Values.Get("basic_auth.password")}
	project.Origins, project.ThirdParty, project.Block = linesIn(form, "origins"), linesIn(form, "third_party"), linesIn(form, "block")
	project.IgnoreRequests, project.IgnoreErrors = linesIn(form, "ignore_requests"), linesIn(form, "ignore_errors")
	project.TestID, project.Suites = text("test_id"), linesIn(form, "suites")
	project.Overlays = nil
	for _, row := range filledRows(form, "overlays", "when", "click") {
		project.Overlays = append(project.Overlays, models.Overlay{When: text(row + "when"), Click: text(row + "click")})
	}

	read, err := bundle.WithAccounts(*project, form.Values.Get("accounts"))
	*project = read
	for _, fault := range faultsOf(err) {
		// All else was written by us, so only the accounts can fail to be YAML.
		if fault.Field == "" {
			fault.Field = "accounts"
		}
		form.Faults = append(form.Faults, fault)
	}
}

func headersText(headers map[string]string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, name+": "+headers[name])
	}
	return strings.Join(lines, "\n")
}

// headersIn reads a field that holds one header a line. Its faults never repeat a line, which may be a secret.
func headersIn(form *views.Form, field string) map[string]string {
	headers := map[string]string{}
	for i, line := range linesIn(form, field) {
		name, value, found := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		_, repeated := headers[name]
		switch entry := fmt.Sprintf("%s[%d]", field, i+1); {
		case !found || name == "":
			form.Faults = append(form.Faults, models.Fault{Field: entry, Message: "write a name, a colon and the value, as in X-Preview-Pass: 1234"})
		case repeated:
			form.Faults = append(form.Faults, models.Fault{Field: entry, Message: "this header is given twice; remove one"})
		default:
			headers[name] = strings.TrimSpace(value)
		}
	}
	return headers
}

func observationsTab() settingsTab {
	return settingsTab{
		path: "settings/observations",
		fill: func(project models.Project) url.Values {
			values := url.Values{}
			fillObservations(values, "observe", project.Observe)
			return values
		},
		read:    func(form *views.Form, project *models.Project) { project.Observe = observationsIn(form, "observe") },
		fieldOf: func(values url.Values, path string) string { return namedRowField(values, "observe", path) },
		view:    views.ObservationSettings,
	}
}
