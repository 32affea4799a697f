package chromium

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

// Target is a tab or a worker.
type Target struct {
	ID        proto.TargetTargetID          `json:"targetId"`
	Type      string                        `json:"type"`
	ContextID proto.BrowserBrowserContextID `json:"browserContextId"`
}

// Listener hears what happens in one context. Its methods run on the goroutine that reads from the browser, so they
// may post commands but never call one.
type Listener interface {
	// Attached is told of a new target, which starts to run when Attached returns.
	Attached(session Session, target Target)
	Detached(session proto.TargetSessionID)
	Event(session proto.TargetSessionID, method string, params json.RawMessage)
}

// Context is a browser context: cookies, storage and caches that no other context shares.
type Context struct {
	browser  *Browser
	id       proto.BrowserBrowserContextID
	listener Listener
}

// NewContext makes a context whose traffic goes through a proxy, except to the hosts of the bypass list.
func (b *Browser) NewContext(ctx context.Context, proxy, bypass string, listener Listener) (*Context, error) {
	created, err := proto.TargetCreateBrowserContext{ProxyServer: proxy, ProxyBypassList: bypass}.Call(b.root(ctx))
	if err != nil {
		return nil, err
	}
	c := &Context{browser: b, id: created.BrowserContextID, listener: listener}
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()
	b.root(ctx).Post(
		proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: c.id},
		// A person's browser lets any page copy, and the headless shell would make every Copy button throw.
		proto.BrowserSetPermission{
			Permission: &proto.BrowserPermissionDescriptor{Name: "clipboard-write"}, Setting: proto.BrowserPermissionSettingGranted, BrowserContextID: c.id,
		},
	)
	return c, nil
}

// AllowDownloads has files written, under names of the browser's making, to a folder that goes with the context.
func (c *Context) AllowDownloads() {
	c.browser.root(c.browser.life).Post(proto.BrowserSetDownloadBehavior{
		Behavior: proto.BrowserSetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: c.id, DownloadPath: c.downloads(),
	})
}

func (c *Context) downloads() string {
	return filepath.Join(c.browser.process.folder, "downloads-"+string(c.id))
}

// OpenTab opens an empty tab. The listener is told of it.
func (c *Context) OpenTab(ctx context.Context, width, height int) error {
	_, err := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: c.id, Width: &width, Height: &height}.Call(c.browser.root(ctx))
	return err
}

// SetCookies puts cookies in the context.
func (c *Context) SetCookies(ctx context.Context, cookies []*proto.NetworkCookieParam) error {
	return proto.StorageSetCookies{Cookies: cookies, BrowserContextID: c.id}.Call(c.browser.root(ctx))
}

// Cookies lists the cookies of the context. rod's own type is older than the browser's.
func (c *Context) Cookies(ctx context.Context) ([]models.Cookie, error) {
	reply, err := Ask[struct{ Cookies []models.Cookie }](c.browser.root(ctx), proto.StorageGetCookies{BrowserContextID: c.id})
	return reply.Cookies, err
}

// Close ends the context with all of its tabs. A browser that cannot do so in time is ended too.
func (c *Context) Close() {
	b := c.browser
	b.mu.Lock()
	delete(b.contexts, c.id)
	maps.DeleteFunc(b.sessions, func(_ proto.TargetSessionID, owner *Context) bool { return owner == c })
	b.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), AnswerPatience)
	defer cancel()
	if err := (proto.TargetDisposeBrowserContext{BrowserContextID: c.id}).Call(b.root(ctx)); err != nil {
		b.Close()
	}
	// What is left goes with the browser's folder.
	_ = os.RemoveAll(c.downloads())
}
