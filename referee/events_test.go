package referee_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"referee/models"
	"referee/referee/notify/notifytest"
	"referee/referee/refereetest"
)

type heardEvent struct {
	Event   string
	Finding models.Finding
	Digest  models.Digest
}

// listeningDesk has a webhook that hears of some topics.
type listeningDesk struct {
	trackerDesk
	mu     sync.Mutex
	events []heardEvent
}

func newListeningDesk(t *testing.T, topics []models.Topic, others ...models.Channel) *listeningDesk {
	d := &listeningDesk{trackerDesk: trackerDesk{desk: newDesk(t, 0)}}
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event heardEvent
		if err := json.NewDecoder(r.Body).Decode(&event); err != nil {
			t.Error(err)
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		d.events = append(d.events, event)
	}))
	t.Cleanup(hook.Close)
	d.Change(t, func(p *models.Project) { p.Notify = append(others, models.Channel{Webhook: hook.URL, Events: topics}) })
	return d
}

// heard lets time pass, and returns the events that the webhook then gets.
func (d *listeningDesk) heard(after time.Duration) (events []heardEvent) {
	d.t.Helper()
	d.elapsed.Add(int64(after))
	d.must(d.Service.QueueDigests(d.t.Context()))
	d.must(d.Service.DeliverAlerts(d.t.Context()))
	d.mu.Lock()
	defer d.mu.Unlock()
	events, d.events = d.events, nil
	return events
}

func (d *listeningDesk) hears(after time.Duration, want ...string) {
	d.t.Helper()
	var got []string
	for _, event := range d.heard(after) {
		got = append(got, event.Event+" "+string(event.Finding.State))
		contains(d.t, event.Finding.Attempts[0].Evidence.Screenshot, d.Service.FindingURL(d.id))
	}
	equal(d.t, "events", got, want)
}

func TestAChannelHearsOnceOfEachEventThatItAsksFor(t *testing.T) {
	t.Parallel()
	slack := notifytest.HTTP(t)
	d := newListeningDesk(t, []models.Topic{models.TopicQueued, models.TopicFiled, models.TopicFixed, models.TopicRegressed},
		models.Channel{Slack: slack.URL, Events: []models.Topic{models.TopicRegressed}})
	d.take(t, refereetest.Bundle("Throws <!channel>", universal))
	d.hears(0, "queued queued")
	d.replayed("RRR")
	d.hears(0)

	d.Decide(t, d.id, models.ChoiceApprove)
	d.hears(time.Second)
	d.undo()
	d.elapsed.Add(int64(time.Second))
	d.Decide(t, d.id, models.ChoiceApprove)
	d.hears(models.UndoWindow, "filed filed")

	d.replayed(strings.Repeat("H", 12))
	d.hears(0, "fixed fixed")
	d.replayed("HHH")
	d.hears(0)
	d.replayed("RRR")
	d.hears(0, "regressed filed")
	contains(t, slack.Next(t).Body, "Back again in shop: finding 1", `\u0026lt;!channel\u0026gt;`, "The bug is back")
}

func TestTheDigestComesOnceADayWhileSomethingWaits(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	d := newListeningDesk(t, []models.Topic{models.TopicDigest})
	equal(t, "digests of an empty project", len(d.heard(0)), 0)
	d.take(t, refereetest.Bundle("Throws", universal))
	for _, title := range []string{"Unopened", "Opened"} {
		d.take(t, refereetest.AgentBundle(title, "explorer"))
	}
	ok(t, d.Store.NoteOpened(t.Context(), d.id))

	for range 2 {
		got := d.heard(day)
		equal(t, "digests", len(got), 1)
		equal(t, "digest", fmt.Sprint(got[0].Event, got[0].Digest), "digest{{1 [{1 Throws}]} {1 [{2 Unopened}]}}")
		equal(t, "further digests of the day", len(d.heard(0)), 0)
	}
}
