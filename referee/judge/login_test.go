package judge_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee/judge"
)

const (
	loginForm  = `<form method="post" action="/session"><input name="pass" type="password"><button>Enter</button></form>`
	loginSteps = `login: [goto /door, 'fill input "made-up-word"', click button]`
	asSam      = "setup: {account: sam}\nsteps: [goto /orders]\nrule: no-js-error"
)

func sam(more string) string { return "accounts: {sam: {" + loginSteps + more + "}}" }

// door is a site whose login ends as given.
func door(session http.HandlerFunc) pages {
	return pages{
		"/door": page(loginForm), "/session": session, "*": page(`<a href="/bye">Sign out</a>`), "/guest": page("Hallo"),
		"/bugs": page("Login failed on Safari. " + strings.Repeat("Another bug. ", 40)),
	}
}

func TestARefusedLoginIsAnError(t *testing.T) {
	refused := func(words string) ending { return errorOf(models.CauseLogin, words) }
	byFetch := func(status int) pages {
		table := door(withCookie("visit=2", answer(status, "")))
		table["/door"] = page(`<input type="password"><button onclick="fetch('/session', {method: 'POST'})">Enter</button>`)
		return table
	}
	playScenes(t, map[string]scene{
		"accepted":                     {door(withCookie("sid=1", redirect("/"))), sam(""), asSam, held},
		"accepted with no redirect":    {door(withCookie("sid=1", page("Welcome"))), sam(""), asSam, held},
		"accepted, and the form stays": {byFetch(http.StatusOK), sam(""), asSam, held},
		"a mask is not typed": {
			door(withCookie("sid=1", redirect("/"))), strings.Replace(sam(""), "made-up-word", models.Masked, 1), asSam, refused("of a downloaded project file"),
		},
		"a 401":                        {door(answer(http.StatusUnauthorized, "")), sam(""), asSam, refused("answered 401")},
		"a 401 to a fetch":             {byFetch(http.StatusUnauthorized), sam(""), asSam, refused("still asks for a password")},
		"a 200 that says so":           {door(withCookie("csrf=2", page("Wrong password"))), sam(""), asSam, refused("Wrong password")},
		"a 200 with no session":        {door(page("Falsches Kennwort")), sam(""), asSam, refused("no cookie")},
		"the form again, and a cookie": {door(withCookie("csrf=2", page(loginForm))), sam(""), asSam, refused("still asks for a password")},
		"back to the form":             {door(withCookie("flash=1", redirect("/door?again"))), sam(""), asSam, refused("still asks for a password")},
		"a guest's session":            {door(withCookie("sid=guest", redirect("/guest"))), sam(", signed_in: text=Sign out"), asSam, refused("signed_in")},
		"a page that lists bugs": {
			door(withCookie("sid=1", redirect("/bugs"))), sam(""), asSam, held,
		},
	})
}

func TestAStaleSessionIsAnError(t *testing.T) {
	const stored = "storage_state: {cookies: [{name: sid, value: stale, domain: 127.0.0.1}]}"
	toDoor := pages{"/": page(""), "/door": page(loginForm), "/orders": redirect("/door")}
	playScenes(t, map[string]scene{
		"redirected": {toDoor, "accounts: {sam: {" + stored + "}}", asSam, errorOf(models.CauseLogin, "renew its storage_state")},
		"by a script": {
			pages{"/": page(""), "/orders": page(`<script>history.replaceState(null, '', '/door')</script>` + loginForm)},
			"accounts: {sam: {" + stored + "}}", asSam, errorOf(models.CauseLogin, "asks for a password"),
		},
		"served as a guest": {pages{"*": page("Hallo")}, "accounts: {sam: {signed_in: .me, " + stored + "}}", asSam, errorOf(models.CauseLogin, "signed_in")},
		"but a 500 is a 500": {
			pages{"/": page(""), "/orders": answer(http.StatusInternalServerError, "")}, "accounts: {sam: {signed_in: .me, " + stored + "}}",
			"setup: {account: sam}\nsteps: [goto /orders]\nrule: no-server-error", reproduced,
		},
		"steps that sign in behind a gate": {
			toDoor, "accounts: {sam: {headers: {x-pass: open}}}", "setup: {account: sam}\nsteps: [goto /orders, 'fill input \"typed\"']\nrule: no-js-error", held,
		},
	})
}

func TestTwoRefusalsPauseAnAccount(t *testing.T) {
	b, shop := newBench(t), serve(t, door(answer(http.StatusUnauthorized, "")))
	c, options := caseAt(t, shop.URL, sam(""), asSam), judge.Options{Logins: judge.NewLogins()}
	b.verdict(t, c, options)
	second := b.verdict(t, c, options)
	if errorOf(models.CausePaused, "answered 401").require(t, second.Attempts[0]); shop.count("/session") != models.RefusalsToPause {
		t.Errorf("the login was tried %d times", shop.count("/session"))
	}
}

func TestALoginThatMeetsAServerErrorPausesNothing(t *testing.T) {
	b, shop := newBench(t), serve(t, door(answer(http.StatusInternalServerError, "")))
	errorOf(models.CauseLogin, "answered 500").require(t, b.once(t, caseAt(t, shop.URL, sam(""), asSam)))
	if shop.count("/session") <= models.RefusalsToPause {
		t.Errorf("the login was tried only %d times", shop.count("/session"))
	}
}

func TestALoginIsReusedUntilItIsRefused(t *testing.T) {
	var session atomic.Int32
	const remember = `<a href="/bye">Sign out</a><script>localStorage.a = 'local'; sessionStorage.b = 'session';
		const opening = indexedDB.open('auth', 3);
		opening.onupgradeneeded = () => opening.result.createObjectStore('users', {keyPath: 'id'})
			.put({id: 1, until: new Date(0), key: new Uint8Array([7]), roles: ['buyer']})</script>`
	const recall = `<a href="/bye">Sign out</a><p id="out"></p><script>indexedDB.open('auth', 3).onsuccess = e =>
		e.target.result.transaction('users').objectStore('users').get(1).onsuccess = ({target: {result: user}}) => {
			say([localStorage.a, sessionStorage.b, user.until.getFullYear(), user.key[0], user.roles[0], localStorage.used].join(' ')); localStorage.used = 'used' }</script>`
	table := door(func(w http.ResponseWriter, r *http.Request) {
		withCookie(fmt.Sprintf("sid=%d; HttpOnly", session.Add(1)), page(remember))(w, r)
	})
	table["/orders"] = func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != fmt.Sprintf("sid=%d", session.Load()) {
			redirect("/door")(w, r)
			return
		}
		page(recall)(w, r)
	}
	b, shop := newBench(t), serve(t, table)
	c := caseAt(t, shop.URL, sam(", signed_in: text=Sign out, reuse_login: true"), "setup: {account: sam}\nsteps: [goto /orders]"+says("local session 1970 7 buyer"))
	for _, logins := range []int{1, 2} {
		for _, attempt := range b.verdict(t, c, judge.Options{}).Attempts {
			held.require(t, attempt)
		}
		if shop.count("/session") != logins {
			t.Errorf("there were %d logins, want %d", shop.count("/session"), logins)
		}
		session.Add(1)
	}
}

func TestAttemptsShareAKeptLoginOnlyWhileTheyRead(t *testing.T) {
	var basket, readers atomic.Int32
	// The first reader has logged in, and is alone. The other two are answered only once both have asked.
	together := make(chan struct{})
	table := door(withCookie("sid=good; HttpOnly", page("Welcome")))
	table["/read"] = func(w http.ResponseWriter, r *http.Request) {
		switch readers.Add(1) {
		case 2:
			select {
			case <-together:
			case <-r.Context().Done():
			}
		case 3:
			close(together)
		}
		page(`<p id="out">read</p>`)(w, r)
	}
	table["/basket"] = page(`<p id="out"></p><button onclick="fetch('/add', {method: 'POST'}).then(r => r.text()).then(say)">Add</button>
		<a onclick="fetch('/empty', {method: 'POST'})">Empty</a>`)
	table["/add"] = func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, basket.Add(1)) }
	table["/empty"] = func(http.ResponseWriter, *http.Request) { basket.Store(0) }
	b, shop := newBench(t), serve(t, table)
	for _, flow := range []string{"[goto /read]" + says("read"), "[goto /basket, click a, click button]" + says("1")} {
		for _, attempt := range b.verdict(t, caseAt(t, shop.URL, sam(", reuse_login: true"), "setup: {account: sam}\nsteps: "+flow), judge.Options{}).Attempts {
			held.require(t, attempt)
		}
	}
	if got := []int{shop.count("/session"), shop.count("/read"), shop.count("/empty"), shop.count("/add")}; !slices.Equal(got, []int{1, 3, 3, 3}) {
		t.Errorf("the site counted %v logins, reads, emptyings and additions", got)
	}
}

func TestIndexedDBIsRestoredAndItsTokensAreMasked(t *testing.T) {
	shop := serve(t, pages{"/": page(`<p id="out"></p><script>indexedDB.open('auth').onsuccess = e =>
		e.target.result.transaction('users').objectStore('users').index('by name').get('Sam').onsuccess = ({target: {result: user}}) =>
			say([user.name, user.accessToken, user.since.toJSON()].join(' '))</script>`)})
	settings := `accounts: {sam: {storage_state: {origins: [{origin: '` + shop.URL + `', indexedDB: [{name: auth, version: 2, stores: [{
		name: users, indexes: [{name: by name, keyPath: name}], records: [{key: me, valueEncoded: {id: 1, o: [
			{k: name, v: Sam}, {k: accessToken, v: made-up-token}, {k: since, v: {d: "2031-01-01T00:00:00.000Z"}}]}}]}]}]}]}}}`
	got := newBench(t).once(t, caseAt(t, shop.URL, strings.ReplaceAll(settings, "\t", " "),
		"setup: {account: sam}\nsteps: [goto /]"+says("Sam [secret] 2031-01-01T00:00:00.000Z")))
	held.require(t, got)
	if stored, _ := json.Marshal(got); strings.Contains(string(stored), "made-up-token") {
		t.Errorf("the token is in %s", stored)
	}
}

func TestEachAccountHasItsOwnBrowser(t *testing.T) {
	shop := serve(t, pages{
		"/in": func(w http.ResponseWriter, r *http.Request) {
			withCookie("who="+r.FormValue("as"), page(`<script>throw new Error('at the door')</script>`))(w, r)
		},
		"/": page(`<input><button onclick="say(document.cookie + ' ' + $('input').value)">Who</button><p id="out"></p><a href="/" target="_blank">New</a>`),
	})
	got := newBench(t).once(t, caseAt(t, shop.URL, "accounts: {ann: {login: ['goto /in?as=ann']}, bob: {login: ['goto /in?as=bob']}}", `setup: {account: ann}
steps: [goto /, 'fill input "note"', account bob, goto /, click a, tab 1, click button, observe bob, account ann, click button]
observe: {bob: {selector: '#out', as: text}, ann: {selector: '#out', as: text}}
condition: bob == "who=bob" && ann == "who=ann note" && size(js_errors) == 0`))
	held.require(t, got)
}
