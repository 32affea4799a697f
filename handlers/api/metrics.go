package api

import (
	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"referee/models"
	"referee/referee/access"
)

// family describes a metric to Prometheus.
type family struct {
	metric models.Metric
	kind   prometheus.ValueType
	help   string
	// label is empty for a metric with one value a project.
	label  string
	values []string
}

func families() []family {
	const counter, gauge = prometheus.CounterValue, prometheus.GaugeValue
	return []family{
		{models.MetricQueueDepth, gauge, "Runs that have no verdict yet.", "status", []string{"waiting", "running"}},
		{models.MetricQueueAge, gauge, "Time since the oldest run that has no verdict yet was requested.", "", nil},
		{models.MetricFindings, gauge, "Findings in each state.", "state", textsOf(models.States()...)},
		{models.MetricAttempts, counter, "Attempts of the runs that were judged.", "result",
			textsOf(models.ResultReproduced, models.ResultHeld, models.ResultBlocked, models.ResultError)},
		{models.MetricVerdicts, counter, "Verdicts of runs.", "route",
			textsOf(models.RouteFile, models.RouteQueue, models.RouteSuspect, models.RouteRejected)},
		{models.MetricSiteDown, gauge, "1 while replays wait for the site to come back.", "", nil},
		{models.MetricJiraFailing, gauge, "1 while all tickets wait because Jira fails.", "", nil},
		{models.MetricJiraFailures, counter, "Times that Jira could not be reached, or refused.", "", nil},
		{models.MetricAlertFailures, counter, "Tries at delivering an alert that failed.", "channel",
			textsOf(models.MediumSlack, models.MediumWebhook, models.MediumEmail)},
	}
}

func textsOf[Text ~string](values ...Text) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// Metrics answers Prometheus with the figures of the projects that the caller may see, and those of this process.
func (a *API) Metrics(c echo.Context) error {
	ctx := c.Request().Context()
	projects, err := a.store.Projects(ctx)
	if err != nil {
		return err
	}
	measurements, err := a.store.Measurements(ctx)
	if err != nil {
		return err
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	shown := scrape{values: map[series]float64{}}
	for _, project := range projects {
		if access.PrincipalFrom(ctx).Sees(project.Slug) {
			shown.projects = append(shown.projects, project.Slug)
		}
	}
	for _, m := range measurements {
		shown.values[series{m.Project, m.Metric, m.Label}] = m.Value
	}
	registry.MustRegister(prometheus.CollectorFunc(shown.collect))
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(c.Response(), c.Request())
	return nil
}

type series struct {
	project string
	metric  models.Metric
	label   string
}

type scrape struct {
	projects []string
	values   map[series]float64
}

// collect gives the zeros too: Prometheus would not see the first failure as an increase of a series that was missing.
func (s scrape) collect(metrics chan<- prometheus.Metric) {
	for _, project := range s.projects {
		for _, f := range families() {
			name, ofProject := "referee_"+string(f.metric), prometheus.Labels{"project": project}
			if f.label == "" {
				metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, f.help, nil, ofProject), f.kind, s.values[series{project, f.metric, ""}])
			}
			for _, value := range f.values {
				description := prometheus.NewDesc(name, f.help, []string{f.label}, ofProject)
				metrics <- prometheus.MustNewConstMetric(description, f.kind, s.values[series{project, f.metric, value}], value)
			}
		}
	}
}
