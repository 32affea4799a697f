package replay_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"referee/models"
	"referee/referee/replay"
)

const (
	password = "made up&word"
	session  = "5e55i0n-t0ken"
)

// members is a site with a login. Its page for members gives away all that it knows.
func members(t *testing.T) models.Project {
	form := page(`<form method="post"><input name="pass" type="password"><button>Sign in</button></form><script>console.error('at the door')</script>`)
	return models.NewProject(serve(t, routes{
		"/": page(""),
		"/login": func(w http.ResponseWriter, r *http.Request) {
			if r.PostFormValue("pass") != password {
				form(w, r)
				return
			}
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: session, HttpOnly: true})
			redirect("/")(w, r)
		},
		"/me": func(w http.ResponseWriter, r *http.Request) {
			told, _ := json.Marshal([]string{r.Header.Get("Cookie"), r.Header.Get("X-Api-Key"), password})
			page(`<input type="password"><script>const told = `+string(told)+`; say(told[0] + ' ' + (localStorage.theme ?? '')); console.log(told.join());
				fetch('/log?' + new URLSearchParams({told})); fetch('/log?v=' + encodeURIComponent(told) + '&access_token=fr0m-nowhere')</script>`)(w, r)
		},
	}).URL)
}

func loginWith(typed string) []models.Step {
	return []models.Step{
		{Action: models.ActionGoto, URL: "/login"},
		{Action: models.ActionFill, Selector: "input", Value: typed},
		{Action: models.ActionClick, Selector: "button"},
	}
}

func TestNoSecretIsRecorded(t *testing.T) {
	t.Parallel()
	project := members(t)
	project.Accounts = map[string]models.Account{"sam": {Login: loginWith(password), Headers: map[string]string{"X-Api-Key": "k3y-0f-sam"}}}
	job := jobFor(t, project, steps(`out == ""`, "goto /me", `fill input "typed-by-finder"`)+"setup: {account: sam}")
	job.Film = true
	got := record(t, job)
	requireOut(t, got.Attempt, "sid=[secret]")

	packed, err := got.Trace("test", true)
	if err != nil {
		t.Fatal(err)
	}
	everything, _ := json.Marshal(got)
	for _, content := range unzip(t, packed) {
		everything = append(everything, content...)
	}
	for _, secret := range []string{"made up", "made+up", "made%20up", session, "k3y-0f-sam", "typed-by-finder", "fr0m-nowhere", "at the door"} {
		if bytes.Contains(everything, []byte(secret)) {
			t.Errorf("%q is in the recording", secret)
		}
	}
	if len(got.Timeline.Requests) != 3 || len(got.Timeline.Console) != 1 {
		t.Errorf("the timeline lacks what held the secrets: %+v", got.Timeline)
	}
}

func TestATokenInWebStorageIsMaskedBeforeAConditionSeesIt(t *testing.T) {
	t.Parallel()
	const token = "t0ken-0f-the-s1te"
	project := models.NewProject(serve(t, routes{
		"/login": page(`<script>localStorage.auth = JSON.stringify({accessToken: '` + token + `'})</script>`),
		"/late":  page(`<script>sessionStorage.api_token = '` + token + `'; say(sessionStorage.api_token); throw Error('bad ' + sessionStorage.api_token)</script>`),
		"/":      page(`<script>const {accessToken} = JSON.parse(localStorage.auth); say(accessToken); throw Error('bad ' + accessToken)</script>`),
	}).URL)
	project.Accounts = map[string]models.Account{"sam": {Login: []models.Step{{Action: models.ActionGoto, URL: "/login"}}}}
	for name, source := range map[string]string{
		"from the login": steps(`out == ""`, "goto /") + "setup: {account: sam}", "from a step": steps(`out == ""`, "goto /late"),
	} {
		job := jobFor(t, project, source)
		rule, told := job.Rule, ""
		job.Rule = func(state models.PageState) replay.Ruling {
			ruling := rule(state)
			// As a condition's error may: in a form that no mask would know.
			ruling.Message = strings.ToUpper(state.Observed["out"].Text)
			told = cmp.Or(told, ruling.Message)
			return ruling
		}
		got := record(t, job)
		everything, _ := json.Marshal(got)
		if strings.Contains(strings.ToLower(string(everything)), token) || told != "[SECRET]" || !strings.Contains(string(everything), "bad [secret]") {
			t.Errorf("%s: the rule saw %q, and the recording is %s", name, told, everything)
		}
	}
	got := record(t, jobFor(t, project, steps(`out.startsWith("t0ken")`, "goto /late"))).Attempt
	requireStopped(t, got, models.ResultBlocked, "turns on a secret")
}

func unzip(t *testing.T, packed []byte) map[string][]byte {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, file := range archive.File {
		content, err := file.Open()
		if err == nil {
			files[file.Name], err = io.ReadAll(content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestAFailedLoginIsOurError(t *testing.T) {
	t.Parallel()
	project := members(t)
	project.Accounts = map[string]models.Account{
		"wrong":  {Login: loginWith("not the word")},
		"broken": {Login: []models.Step{{Action: models.ActionGoto, URL: "/"}, {Action: models.ActionClick, Selector: "button", TimeoutMS: 200}}},
	}
	for account, words := range map[string]string{"wrong": "still asks for a password", "broken": "failed at its step 2"} {
		got := record(t, jobFor(t, project, steps(`out == ""`, "goto /me")+"setup: {account: "+account+"}")).Attempt
		if requireStopped(t, got, models.ResultError, words); got.Cause != models.CauseLogin {
			t.Errorf("the cause is %q", got.Cause)
		}
	}
}

func TestStorageState(t *testing.T) {
	t.Parallel()
	project := members(t)
	project.Accounts = map[string]models.Account{"sam": {StorageState: models.StorageState{
		Cookies: []models.Cookie{{Name: "sid", Value: "abc", Domain: "127.0.0.1", Expires: -1, HTTPOnly: true, SameSite: "Lax"}},
		Origins: []models.OriginStorage{{Origin: project.BaseURL, LocalStorage: []models.StoredItem{{Name: "theme", Value: "dark"}}}},
	}}}
	requireOut(t, record(t, jobFor(t, project, steps(`out != ""`, "goto /me")+"setup: {account: sam}")).Attempt, "sid=abc dark")
}

func TestOneDeadPageIsAFindingButADeadSiteIsNot(t *testing.T) {
	t.Parallel()
	for home, want := range map[int]models.Result{200: models.ResultReproduced, 500: models.ResultError, 503: models.ResultError} {
		project := models.NewProject(serve(t, routes{"/": status(home), "/pay": status(502)}).URL)
		got := record(t, jobFor(t, project, "steps: [goto /pay]\nrule: no-server-error")).Attempt
		if got.Result != want || (want == models.ResultError) != strings.Contains(got.Message, "the site is down") {
			t.Errorf("with the home page answering %d, got %+v", home, got)
		}
	}
}

func TestASiteThatIsBackBeforeTheAttemptEndsWasStillDown(t *testing.T) {
	t.Parallel()
	var back atomic.Bool
	probed := make(chan struct{})
	sawProbe := sync.OnceFunc(func() { close(probed) })
	shop := serve(t, routes{
		"/cart":  page(`<script>fetch('/stock').then(() => fetch('/deploy-ends'))</script>`),
		"/stock": status(http.StatusServiceUnavailable),
		"/": func(w http.ResponseWriter, _ *http.Request) {
			if !back.Load() {
				w.WriteHeader(http.StatusServiceUnavailable)
				sawProbe()
			}
		},
		"/deploy-ends": func(http.ResponseWriter, *http.Request) {
			select {
			case <-probed:
			case <-time.After(5 * time.Second):
			}
			back.Store(true)
		},
	})
	got := record(t, jobFor(t, models.NewProject(shop.URL), "steps: [goto /cart]\nrule: no-server-error")).Attempt
	requireStopped(t, got, models.ResultError, "the site is down")
}
