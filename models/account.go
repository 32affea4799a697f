package models

// Account is a way to be signed in on the site. Any part of it may be a secret.
type Account struct {
	Login        []Step            `json:"login,omitempty"`
	StorageState StorageState      `json:"storage_state,omitzero"`
	Headers      map[string]string `json:"headers,omitempty"`
	BasicAuth    BasicAuth         `json:"basic_auth,omitzero"`
}

// BasicAuth is a user name and password for HTTP authentication.
type BasicAuth struct {
	Username string `json:"username"`
	Password string `json:"password"`
}

// StorageState is a signed-in browser as Playwright saves it.
type StorageState struct {
	Cookies []Cookie        `json:"cookies,omitempty"`
	Origins []OriginStorage `json:"origins,omitempty"`
}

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

// OriginStorage is the local storage of one origin.
type OriginStorage struct {
	Origin       string       `json:"origin"`
	LocalStorage []StoredItem `json:"localStorage"`
}

// StoredItem is one entry of local storage.
type StoredItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
