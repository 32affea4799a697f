package replay

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/replay/internal/chromium"
)

// ourWorld names the isolated world. It shares a frame's document, but none of the objects that its scripts may replace.
const ourWorld = "referee"

//go:embed js
var scripts embed.FS

var (
	// trackerScript runs in the page's own world, and commandScript in ours.
	trackerScript = joined("quota", "tracker")
	// quotaScript is all that a worker gets.
	quotaScript = joined("quota")
	// effectScript runs in the page's world too, but only before a click whose effects are watched.
	effectScript  = joined("hooks")
	commandScript = joined(commandFiles()...)
	// surveyScript takes its place in a survey.
	surveyScript = sync.OnceValue(func() string { return inOneScope(sourceOf(commandFiles()...) + inventory.Script()) })
)

// PageScript is the source of what a replay runs in a page. Exported tests take their way of reading from it.
func PageScript() string { return commandScript }

// commandFiles lists the files of our world. They share one scope, and commands.js gathers what the others declare.
func commandFiles() []string {
	var names []string
	files, _ := fs.Glob(scripts, "js/*.js")
	for _, file := range files {
		if name := strings.TrimSuffix(path.Base(file), ".js"); !slices.Contains([]string{"clock", "hooks", "quota", "tracker", "commands"}, name) {
			names = append(names, name)
		}
	}
	return append(names, "commands")
}

func joined(names ...string) string { return inOneScope(sourceOf(names...)) }

func inOneScope(source string) string { return "(() => {\n" + source + "})()" }

func sourceOf(names ...string) string {
	files := make([][]byte, len(names))
	for i, name := range names {
		files[i], _ = scripts.ReadFile("js/" + name + ".js")
	}
	return string(bytes.Join(files, nil))
}

// post runs an expression in one world of a frame, before any that is sent later, and waits for no answer.
func (a *attempt) post(in frame, isolated bool, expression string) {
	if id := locked(a.watch, func() proto.RuntimeExecutionContextID { return in.tab.worlds[world{in.id, isolated}] }); id != 0 {
		in.tab.session.Post(proto.RuntimeEvaluate{Expression: expression, ContextID: id, Silent: true})
	}
}

type evaluation[Value any] struct {
	Result struct {
		Value    Value                       `json:"value"`
		ObjectID proto.RuntimeRemoteObjectID `json:"objectId"`
	} `json:"result"`
	Exception *struct {
		Exception remoteValue `json:"exception"`
	} `json:"exceptionDetails"`
}

// evaluate runs an expression in one world of a frame, and waits for its promise.
func evaluate[Value any](ctx context.Context, a *attempt, in frame, isolated bool, expression string) (Value, error) {
	reply, err := evaluateAs[Value](ctx, a, in, isolated, proto.RuntimeEvaluate{Expression: expression, ReturnByValue: true, AwaitPromise: true})
	return reply.Result.Value, err
}

func evaluateAs[Value any](ctx context.Context, a *attempt, in frame, isolated bool, command proto.RuntimeEvaluate) (evaluation[Value], error) {
	command.ContextID = locked(a.watch, func() proto.RuntimeExecutionContextID { return in.tab.worlds[world{in.id, isolated}] })
	if command.ContextID == 0 {
		return evaluation[Value]{}, errStale
	}
	reply, err := ask[evaluation[Value]](ctx, a, in.tab, command)
	if err == nil && reply.Exception != nil {
		// A new document may have been given the id of the old one's world before our script has run in it.
		if text := reply.Exception.Exception.String(); strings.HasPrefix(text, "ReferenceError") && strings.Contains(text, "referee") {
			return reply, errStale
		}
		return reply, fmt.Errorf("our script failed in the page: %s", reply.Exception.Exception.Description)
	}
	return reply, err
}

// ask calls a command on a tab, under the watchdog. A refusal means that the document or the tab has gone.
func ask[Reply any](ctx context.Context, a *attempt, on *tab, command proto.Request) (Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go a.watchdog(ctx, cancel, on)
	reply, err := chromium.Ask[Reply](on.session.In(ctx), command)
	if chromium.Refused(err) {
		err = errors.Join(errStale, err)
	}
	return reply, err
}

func send(ctx context.Context, a *attempt, on *tab, command proto.Request) error {
	_, err := ask[struct{}](ctx, a, on, command)
	return err
}

// watchdog ends a call that gets no answer. The browser holds calls back while a tab waits for its next document,
// and drops those to a tab that closes.
func (a *attempt) watchdog(ctx context.Context, cancel context.CancelCauseFunc, on *tab) {
	const interval = 250 * time.Millisecond
	for silent := time.Duration(0); pause(ctx, interval) == nil; silent += interval {
		closed, waitingFor, since := false, "", time.Time{}
		a.watch.inspect(func() {
			if closed = a.watch.tabOf(on.session.GetSessionID()) == nil; on.loading != nil {
				waitingFor, since = on.loading.URL, on.loading.began
			}
		})
		switch {
		case closed:
			cancel(errStale)
		case waitingFor == "" && silent >= chromium.AnswerPatience:
			cancel(errHung)
		case waitingFor != "" && time.Since(since) >= a.navigationLimit:
			cancel(blocked(models.CauseNavigation, "%s did not answer within %s", waitingFor, seconds(a.navigationLimit)))
		case waitingFor != "":
			silent = 0
		}
	}
}

func seconds(length time.Duration) string { return fmt.Sprintf("%g s", length.Seconds()) }

func mustJSON[Value any](value Value) string {
	// The values here are our own plain structs, which always encode.
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
