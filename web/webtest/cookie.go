package webtest

// WithCookie returns a client that also sends a cookie, written as NAME=VALUE.
func (c Client) WithCookie(cookie string) Client {
	return c.With("Cookie", c.header.Get("Cookie")+"; "+cookie)
}
