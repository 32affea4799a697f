package models

import "encoding/json"

// Account is a way to be signed in on the site. Any part of it may be a secret.
type Account struct {
	Login        []Step            `json:"login,omitempty"`
	StorageState StorageState      `json:"storage_state,omitzero"`
	Headers      map[string]string `json:"headers,omitempty"`
	BasicAuth    BasicAuth         `json:"basic_auth,omitzero"`
	// SignedIn is a selector that must be visible after the login, or on the first page of a stored session.
	SignedIn string `json:"signed_in,omitempty"`
	// ReuseLogin logs in once, and starts each new context from that state until the site refuses it.
	ReuseLogin bool `json:"reuse_login,omitempty"`
}

// BasicAuth is a user name and password for HTTP authentication.
type BasicAuth struct {
	Username string `json:"username,omitempty"`
	Password string `json:"password"`
}

// StorageState is a signed-in browser as Playwright saves it.
type StorageState struct {
	Cookies []Cookie        `json:"cookies,omitempty"`
	Origins []OriginStorage `json:"origins,omitempty"`
}

// IsEmpty reports whether the state holds nothing.
func (s StorageState) IsEmpty() bool { return len(s.Cookies)+len(s.Origins) == 0 }

// Cookie is one cookie of a storage state.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path,omitempty"`
	// Expires is in Unix seconds. Zero and -1 mean a session cookie.
	Expires  float64 `json:"expires,omitempty"`
	HTTPOnly bool    `json:"httpOnly,omitempty"`
	Secure   bool    `json:"secure,omitempty"`
	SameSite string  `json:"sameSite,omitempty"`
}

// OriginStorage is the local storage and the IndexedDB of one origin.
type OriginStorage struct {
	Origin       string       `json:"origin"`
	LocalStorage []StoredItem `json:"localStorage"`
	IndexedDB    []Database   `json:"indexedDB,omitempty"`
}

// StoredItem is one entry of local storage.
type StoredItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Database is an IndexedDB database.
type Database struct {
	Name    string        `json:"name"`
	Version int           `json:"version"`
	Stores  []ObjectStore `json:"stores,omitempty"`
}

// KeyPath says where a record holds its key: in one field, in several, or nowhere.
type KeyPath struct {
	KeyPath      string   `json:"keyPath,omitempty"`
	KeyPathArray []string `json:"keyPathArray,omitempty"`
}

// ObjectStore is one store of a database.
type ObjectStore struct {
	Name string `json:"name"`
	KeyPath
	AutoIncrement bool           `json:"autoIncrement,omitempty"`
	Indexes       []StoreIndex   `json:"indexes,omitempty"`
	Records       []StoredRecord `json:"records,omitempty"`
}

// StoreIndex is an index of an object store.
type StoreIndex struct {
	Name string `json:"name"`
	KeyPath
	MultiEntry bool `json:"multiEntry,omitempty"`
	Unique     bool `json:"unique,omitempty"`
}

// StoredRecord is one record of an object store. Playwright encodes a key or a value that JSON cannot hold, such as a date.
type StoredRecord struct {
	Key          json.RawMessage `json:"key,omitempty"`
	KeyEncoded   json.RawMessage `json:"keyEncoded,omitempty"`
	Value        json.RawMessage `json:"value,omitempty"`
	ValueEncoded json.RawMessage `json:"valueEncoded,omitempty"`
}
