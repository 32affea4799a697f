package models

// Metric names a figure that is kept for each project.
type Metric string

// The counters, which only grow.
const (
	MetricAttempts      Metric = "attempts_total"
	MetricVerdicts      Metric = "verdicts_total"
	MetricJiraFailures  Metric = "jira_failures_total"
	MetricAlertFailures Metric = "alert_failures_total"
)

// The gauges, which say how things stand.
const (
	MetricQueueDepth  Metric = "queue_depth"
	MetricQueueAge    Metric = "queue_age_seconds"
	MetricFindings    Metric = "findings"
	MetricSiteDown    Metric = "site_down"
	MetricJiraFailing Metric = "jira_failing"
)

// Measurement is the value of a metric in a project.
type Measurement struct {
	Project string
	Metric  Metric
	// Label tells the values of one metric apart, as the route does for verdicts. It is empty where there is only one.
	Label string
	Value float64
}
