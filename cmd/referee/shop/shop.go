// Package shop is a small garden shop with real bugs, for the demo and for tests.
//
// Each bug keeps to its own pages, so every other page is sound, and the fixed release has no fault at all.
// The bugs are all in bugs.go.
package shop

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"referee/docs/examples"
)

//go:embed templates static pictures
var files embed.FS

// Release is a version of the shop.
type Release string

// The two releases. A shop starts with the buggy one.
const (
	Buggy Release = "buggy"
	Fixed Release = "fixed"
)

// Config says where the shop listens. The zero Config picks free loopback ports.
type Config struct {
	// Site serves the shop, and Widget its third-party review widget. The shop closes both.
	Site, Widget net.Listener
	// Preview makes it a pull request's preview, which has one more bug.
	Preview bool
	// OnDeploy is called once a release is live.
	OnDeploy func(context.Context, Release) error
}

// Shop is a running shop.
type Shop struct {
	site, widget net.Listener
	servers      []*http.Server
	pages        pages
	onDeploy     func(context.Context, Release) error
	preview      bool
	fixed        atomic.Bool
	slotRequests atomic.Int64
}

// Start serves the buggy release until Close.
func Start(config Config) (*Shop, error) {
	s := &Shop{site: config.Site, widget: config.Widget, onDeploy: config.OnDeploy, preview: config.Preview}
	var pagesErr, siteErr, widgetErr error
	s.pages, pagesErr = parsePages()
	if s.site == nil {
		s.site, siteErr = net.Listen("tcp", "127.0.0.1:0")
	}
	if s.widget == nil {
		s.widget, widgetErr = net.Listen("tcp", "127.0.0.1:0")
	}
	if err := errors.Join(pagesErr, siteErr, widgetErr); err != nil {
		s.Close()
		return nil, fmt.Errorf("starting the demo shop: %w", err)
	}
	s.serve(s.site, s.routes())
	s.serve(s.widget, s.widgetRoutes())
	return s, nil
}

func (s *Shop) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	s.servers = append(s.servers, server)
	go func() { _ = server.Serve(listener) }() // It returns only once Close has closed the listener.
}

// Close stops the shop and frees its ports.
func (s *Shop) Close() {
	for _, server := range s.servers {
		_ = server.Close()
	}
	for _, listener := range []net.Listener{s.site, s.widget} {
		if listener != nil {
			_ = listener.Close()
		}
	}
}

// URL is the shop's base URL.
func (s *Shop) URL() string { return "http://" + s.site.Addr().String() }

// ProjectFile is the example project file with this shop's addresses in it.
func (s *Shop) ProjectFile() []byte {
	return []byte(strings.NewReplacer(
		examples.ShopHost, s.site.Addr().String(),
		examples.WidgetHost, s.widget.Addr().String(),
	).Replace(examples.ProjectFile()))
}

// Deploy makes a release live at once. An error comes from OnDeploy, and the release is live all the same.
func (s *Shop) Deploy(ctx context.Context, release Release) error {
	s.fixed.Store(release == Fixed)
	if s.onDeploy == nil {
		return nil
	}
	return s.onDeploy(ctx, release)
}

func (s *Shop) buggy() bool { return !s.fixed.Load() }
