package replay_test

import (
	"net/http"
	"testing"
	"time"

	"referee/models"
)

func TestAMissingElementIsWaitedForWhileAnythingCouldBringIt(t *testing.T) {
	const arrive = `<script>const arrive = () => { document.body.insertAdjacentHTML('beforeend', '<button onclick="say(&quot;done&quot;)">Go</button>') }</script>`
	after := func(markup string, table routes) scene {
		return scene{body: arrive + markup, routes: table, steps: []string{"click button"}, says: "done"}
	}
	playScenes(t, map[string]scene{
		"a long timer":    after(`<script>setTimeout(arrive, 3000)</script>`, nil),
		"a slow clock":    after(`<script>let ticks = 0; setInterval(() => ++ticks == 2 && arrive(), 1700)</script>`, nil),
		"a worker":        after(`<script>new Worker('/worker.js').onmessage = arrive</script>`, routes{"/worker.js": script(`setTimeout(() => postMessage(1), 3000)`)}),
		"a stream":        after(`<script>new EventSource('/events').onerror = event => { event.target.close(); arrive() }</script>`, routes{"/events": lasting(3 * time.Second)}),
		"an animation":    after(`<style>@keyframes in{to{opacity:0}}</style><i style="animation: in 3s" onanimationend="arrive()">*</i>`, nil),
		"a frame's timer": after(`<iframe srcdoc="<script>setTimeout(() => parent.eval('arrive()'), 3000)</script>"></iframe>`, nil),
	})
}

func lasting(length time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		slow(length, reply("text/event-stream", ""))(w, r)
	}
}

func TestAMissingElementIsNotWaitedForOnAPageAtRest(t *testing.T) {
	t.Parallel()
	project := models.NewProject(serve(t, routes{"/": page(`<script>clearTimeout(setTimeout(say, 2000)); setTimeout(say, 60000)</script>`)}).URL)
	waited := func(step string) float64 {
		got := record(t, jobFor(t, project, steps(`out == ""`, "goto /", step)))
		requireStopped(t, got.Attempt, models.ResultBlocked, "no element matches button")
		return got.Timeline.Steps[1].EndMS - got.Timeline.Steps[1].StartMS
	}
	// A step that waits out its time can never take less, however fast or slow the machine.
	if usual, asked := waited("click button"), waited("{action: click, selector: button, timeout_ms: 5000}"); usual >= 5000 || asked < 5000 {
		t.Errorf("it waited %v ms, and with timeout_ms %v", usual, asked)
	}
}
