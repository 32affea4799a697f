package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	submitters = 8
	pages      = "/projects/" + project

	pageTarget      = 100 * time.Millisecond
	summaryTarget   = time.Second
	growthTarget    = 2.0
	rateTarget      = 200.0
	megabytesTarget = 150.0
)

// view is a kind of page. Its requests are made in turn.
type view struct {
	name string
	// A summary reads every finding of a month, and may grow with their number.
	summary bool
	// rare is for what is seldom done, or leaves much behind. It is timed a tenth as often.
	rare bool
	// before is SQL that is run before each request, and is not timed.
	before   string
	requests []request
}

func views(size int) []view {
	const row = `href="/findings/`
	var findings []request
	for id := size; id > size/100; id -= size/100 + 1 {
		findings = append(findings, request{path: fmt.Sprint("/findings/", id), shows: fmt.Sprint("case ", id)})
	}
	// The first of every 21 findings waits in the queue, with as many others of its rule as the size gives.
	decision := fmt.Sprintf("/api/v1/findings/%d/decision", size/21*21-20)
	var repeats []request
	for i := range 1000 {
		again := strings.Replace(bundle("original1x", 0), "finder-0", fmt.Sprint("run-", i), 1)
		repeats = append(repeats, request{path: "/api/v1" + pages + "/findings", body: again, shows: `"id":1,`})
	}
	return []view{
		{name: "List", requests: []request{
			{path: pages + "/queue", shows: row}, {path: pages + "/suspects", shows: row}, {path: pages + "/rejected", shows: row},
			{path: pages + "/filed", shows: row}, {path: pages + "/queue?rule=no-js-error", shows: row},
		}},
		// The words are in every finding, in a tenth, in a hundredth, in one and in none.
		{name: "Search", requests: []request{
			{path: pages + "/queue?q=case", shows: row}, {path: pages + "/queue?q=checkout", shows: row}, {path: pages + "/queue?q=brand42x", shows: row},
			{path: pages + "/queue?q=original1x", shows: row}, {path: pages + "/queue?q=nowhere", shows: "nowhere"},
		}},
		{name: "Finding", requests: findings},
		{name: "Rules", requests: []request{{path: pages + "/rules", shows: "no-js-error"}}},
		{name: "What-if preview", summary: true, rare: true, requests: []request{{
			path: pages + "/settings", shows: "would have gone",
			body: "thresholds.queue=0.4&thresholds.file=0.7&replays.max=12&auto_file=on&max_per_day=10",
		}}},
		{name: "Insights", summary: true, rare: true, requests: []request{{path: pages + "/insights", shows: "finder-3"}}},
		{name: "A decision, or its undoing", requests: []request{
			{path: decision, body: `{"decision": "approve"}`, shows: `"state":"filed"`}, {path: decision, method: http.MethodDelete, shows: `"state":"queued"`},
		}},
		{name: "A repeat from a new source", requests: repeats},
		// No worker ends the last deploy's runs, and a finding that has an open one would cost the next nothing.
		{name: "A deploy hook", rare: true, before: "DELETE FROM runs WHERE finished_at IS NULL", requests: []request{
			{path: "/api/v1" + pages + "/deploys", body: "{}", shows: `"checking":`},
		}},
	}
}

// result holds the figures of one size.
type result struct {
	// p95 is in the order of views.
	p95                  []time.Duration
	perSecond, megabytes float64
}

func (p plan) measure(ctx context.Context, servers [2]*server, sizes [2]int) (results [2]result, err error) {
	small, large := views(sizes[0]), views(sizes[1])
	for v := range small {
		count := p.views
		if small[v].rare {
			count /= 10
		}
		times, err := timeViews(ctx, servers, [2]view{small[v], large[v]}, count)
		if err != nil {
			return results, err
		}
		for i := range results {
			slices.Sort(times[i])
			results[i].p95 = append(results[i].p95, times[i][int(math.Ceil(0.95*float64(count)))-1])
		}
	}
	for i, s := range servers {
		if results[i].perSecond, err = timeSubmissions(ctx, s, p.submissions); err != nil {
			return results, err
		}
		if results[i].megabytes, err = s.peakMegabytes(); err != nil {
			return results, err
		}
	}
	return results, nil
}

// timeViews asks the two servers in turn, so that a slow moment of the machine does not pass for an effect of size.
func timeViews(ctx context.Context, servers [2]*server, views [2]view, count int) (times [2][]time.Duration, err error) {
	warmUp := count / 10
	for n := range warmUp + count {
		for i, s := range servers {
			if _, err := s.db.Exec(ctx, cmp.Or(views[i].before, "SELECT")); err != nil {
				return times, err
			}
			began := time.Now()
			if err := s.send(ctx, views[i].requests[n%len(views[i].requests)]); err != nil {
				return times, err
			}
			if n >= warmUp {
				times[i] = append(times[i], time.Since(began))
			}
		}
	}
	return times, nil
}

// timeSubmissions sends findings that are all new, which cost more than repeats, to one project, where they meet at the gates.
func timeSubmissions(ctx context.Context, s *server, count int) (perSecond float64, err error) {
	senders, ctx := errgroup.WithContext(ctx)
	senders.SetLimit(submitters)
	began := time.Now()
	for i := range count {
		senders.Go(func() error {
			return s.send(ctx, request{path: "/api/v1" + pages + "/findings", body: bundle(fmt.Sprint("new", i), i), shows: `"state":"pending"`})
		})
	}
	err = senders.Wait()
	return float64(count) / time.Since(began).Seconds(), err
}

func printTable(w io.Writer, sizes [2]int, results [2]result) (allMet bool) {
	allMet = true
	row := func(name, unit string, small, large float64, target string, met bool) {
		allMet = allMet && met
		verdict := "yes"
		if !met {
			verdict = "**no**"
		}
		fmt.Fprintf(w, "| %s | %.1f%s | %.1f%[3]s | %.2[5]f | %s | %s |\n", name, small, unit, large, large/small, target, verdict)
	}
	fmt.Fprintf(w, "| | %d findings | %d findings | Ratio | Target | Met |\n|---|---|---|---|---|---|\n", sizes[0], sizes[1])
	small, large := results[0], results[1]
	for i, v := range views(sizes[0]) {
		slowest := max(small.p95[i], large.p95[i])
		target, met := fmt.Sprintf("under %s", summaryTarget), slowest < summaryTarget
		if !v.summary {
			target = fmt.Sprintf("under %s, ratio at most %g", pageTarget, growthTarget)
			met = slowest < pageTarget && large.p95[i].Seconds() <= growthTarget*small.p95[i].Seconds()
		}
		row(v.name+", 95th percentile", " ms", 1000*small.p95[i].Seconds(), 1000*large.p95[i].Seconds(), target, met)
	}
	row("Submissions accepted", "/s", small.perSecond, large.perSecond, fmt.Sprintf("at least %g/s", rateTarget),
		min(small.perSecond, large.perSecond) >= rateTarget)
	row("The server's peak memory", " MB", small.megabytes, large.megabytes, fmt.Sprintf("under %g MB", megabytesTarget),
		max(small.megabytes, large.megabytes) < megabytesTarget)
	return allMet
}
