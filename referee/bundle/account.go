package bundle

import (
	"math"
	"os"
	"path/filepath"
	"regexp"

	"referee/models"
)

var headerName = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")

func (r projectReader) account(v value, project models.Project) models.Account {
	o := v.object("login", "storage_state", "headers", "basic_auth")
	account := models.Account{
		Login:        readSteps(o.get("login")),
		StorageState: r.storageState(o.get("storage_state")),
		Headers: named(o.get("headers"), func(name string, v value) string {
			if !headerName.MatchString(name) {
				v.fail("is not the name of a header; write one such as Authorization")
			}
			return readHeaderValue(v)
		}),
	}
	if auth := o.get("basic_auth").object("username", "password"); auth.present() {
		account.BasicAuth = models.BasicAuth{Username: auth.get("username").required("the user name"), Password: auth.get("password").str()}
	}
	if len(o.known) == 0 {
		v.fail("has no way to sign in; give login steps, storage_state, headers or basic_auth")
	}
	login := o.get("login").field
	for i, step := range account.Login {
		if step.Action == models.ActionObserve {
			r.add(item(login, i), "a login observes nothing; use wait_for to make sure that it worked")
		}
	}
	if !r.within("base_url") && !r.within("origins") {
		checkAddresses(login, account.Login, project, &r.faults, true)
	}
	return account
}

func (r projectReader) storageState(v value) models.StorageState {
	if !v.present() || v.shape != shapeText {
		return readStorageState(v)
	}
	if r.folder == "" {
		v.fail("must be the state itself, with cookies and origins; only a project file on disk may name a path")
		return models.StorageState{}
	}
	path := v.trimmed()
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.folder, path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		v.fail("cannot read the file (%s); give the path of Playwright's saved state, relative to the project file", fileProblem(err))
		return models.StorageState{}
	}
	// The file has lines of its own, and no variables.
	saved := &reader{}
	var state models.StorageState
	if root, fault := onlyMapping(data); root == nil {
		saved.list = append(saved.list, fault)
	} else if file := saved.root(root).secretly(); file.screen() {
		state = readStorageState(file)
	}
	if err := saved.err("the file is not a storage state as Playwright saves it"); err != nil {
		v.fail("%s", err)
	}
	return state
}

func readStorageState(v value) models.StorageState {
	o := v.object("cookies", "origins")
	return models.StorageState{Cookies: each(o.get("cookies"), readCookie), Origins: each(o.get("origins"), readOriginStorage)}
}

func readCookie(v value) models.Cookie {
	// Playwright saves the last two for partitioned cookies, which are restored as ordinary ones.
	o := v.object("name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite", "partitionKey", "_crHasCrossSiteAncestor")
	return models.Cookie{
		Name:     o.get("name").str(),
		Value:    o.get("value").str(),
		Domain:   o.get("domain").required("the cookie's host, such as shop.example"),
		Path:     o.get("path").trimmed(),
		Expires:  o.get("expires").number(0, -1, math.MaxInt64),
		HTTPOnly: o.get("httpOnly").boolean(false),
		Secure:   o.get("secure").boolean(false),
		SameSite: oneOf(o.get("sameSite"), "Strict", "Lax", "None"),
	}
}

func readOriginStorage(v value) models.OriginStorage {
	o := v.object("origin", "localStorage")
	return models.OriginStorage{
		Origin: readOrigin(o.get("origin")),
		LocalStorage: each(o.get("localStorage"), func(v value) models.StoredItem {
			stored := v.object("name", "value")
			return models.StoredItem{Name: stored.get("name").str(), Value: stored.get("value").str()}
		}),
	}
}
