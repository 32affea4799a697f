package bundle

import (
	"math"
	"slices"

	"referee/models"
)

func (r projectReader) account(v value, project models.Project) models.Account {
	o := v.object("login", "storage_state", "headers", "basic_auth", "signed_in", "reuse_login")
	account := models.Account{
		Login:        readSteps(o.get("login")),
		StorageState: r.storageState(o.get("storage_state")),
		Headers:      readHeaders(o.get("headers")),
		BasicAuth:    readBasicAuth(o.get("basic_auth")),
		SignedIn:     readSelector(o.get("signed_in"), false),
		ReuseLogin:   o.get("reuse_login").boolean(false),
	}
	if !slices.ContainsFunc([]string{"login", "storage_state", "headers", "basic_auth"}, func(key string) bool { return o.known[key] != nil }) {
		v.fail("has no way to sign in; give login steps, storage_state, headers or basic_auth")
	}
	if account.ReuseLogin && o.known["login"] == nil {
		o.get("reuse_login").fail("there is no login to reuse; give login steps, or remove it")
	}
	login := o.get("login").field
	for i, step := range account.Login {
		switch step.Action {
		case models.ActionObserve:
			r.add(item(login, i), "a login observes nothing; use signed_in to make sure that it worked")
		case models.ActionAccount:
			r.add(item(login, i), "a login cannot change to another account; remove this step")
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
	data, err := r.readFile(v.trimmed())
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
	o := v.object("origin", "localStorage", "indexedDB")
	return models.OriginStorage{
		Origin: readOrigin(o.get("origin")),
		LocalStorage: each(o.get("localStorage"), func(v value) models.StoredItem {
			stored := v.object("name", "value")
			return models.StoredItem{Name: stored.get("name").str(), Value: stored.get("value").str()}
		}),
		IndexedDB: each(o.get("indexedDB"), readDatabase),
	}
}

func readDatabase(v value) models.Database {
	o := v.object("name", "version", "stores")
	return models.Database{Name: o.get("name").str(), Version: o.get("version").whole(1, 1, 1<<53), Stores: each(o.get("stores"), readObjectStore)}
}

func readObjectStore(v value) models.ObjectStore {
	o := v.object("name", "keyPath", "keyPathArray", "autoIncrement", "indexes", "records")
	return models.ObjectStore{
		Name: o.get("name").str(), KeyPath: readKeyPath(o), AutoIncrement: o.get("autoIncrement").boolean(false),
		Indexes: each(o.get("indexes"), func(v value) models.StoreIndex {
			o := v.object("name", "keyPath", "keyPathArray", "multiEntry", "unique")
			return models.StoreIndex{
				Name: o.get("name").str(), KeyPath: readKeyPath(o), MultiEntry: o.get("multiEntry").boolean(false), Unique: o.get("unique").boolean(false),
			}
		}),
		Records: each(o.get("records"), func(v value) models.StoredRecord {
			o := v.object("key", "keyEncoded", "value", "valueEncoded")
			return models.StoredRecord{
				Key: o.get("key").raw(), KeyEncoded: o.get("keyEncoded").raw(), Value: o.get("value").raw(), ValueEncoded: o.get("valueEncoded").raw(),
			}
		}),
	}
}

func readKeyPath(o object) models.KeyPath {
	return models.KeyPath{KeyPath: o.get("keyPath").str(), KeyPathArray: each(o.get("keyPathArray"), value.str)}
}
