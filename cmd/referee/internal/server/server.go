package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/cmd/referee/internal/cli"
	"referee/models"
	"referee/models/localpg"
	"referee/referee"
	"referee/referee/access"
	"referee/referee/notify"
	"referee/referee/replay"
	"referee/web"
)

const (
	// At shutdown, requests get requestGrace to end. Then those that only wait are told to answer.
	requestGrace  = time.Second
	shutdownLimit = 10 * time.Second
)

// server is the dashboard, the API and the workers, wired together. Open it, run it, and close it.
type server struct {
	// url is the public URL, with no slash at its end.
	url     string
	db      Database
	service *referee.Service
	access  *access.Service

	logger   *slog.Logger
	listener net.Listener
	handler  http.Handler
	// pool is nil when there are no workers.
	pool *replay.Pool
}

// openServer gets everything ready that can fail, the quickest first. Connections wait until run is called.
func openServer(ctx context.Context, settings serverSettings, logs io.Writer) (*server, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	s := &server{logger: settings.log.logger(logs)}
	if err := s.open(ctx, settings); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *server) open(ctx context.Context, settings serverSettings) (err error) {
	mail, faults := notify.NewMailServer(settings.smtpURL, settings.smtpFrom)
	if err := cli.BadSettings(faults); err != nil {
		return err
	}
	if s.listener, err = Listen(ctx, settings.listen); err != nil {
		return err
	}
	s.url = cmp.Or(models.Origin(settings.publicURL), LocalURL(s.listener))

	if s.pool, err = settings.openBrowsers(); err != nil {
		return err
	}
	if s.db, err = OpenDatabase(ctx, settings.StorageSettings, localpg.Start); err != nil {
		return err
	}
	config := referee.Config{
		Store: s.db.Store, PublicURL: s.url, Mail: mail, Logger: s.logger, EvidenceLife: time.Duration(settings.evidenceDays) * 24 * time.Hour,
		TokenBacklog: settings.tokenBacklog,
	}
	if s.service, err = settings.NewService(config, s.pool); err != nil {
		return err
	}
	if err := s.service.Install(ctx, settings.adopt); err != nil {
		return err
	}
	s.access = access.New(s.db.Store).WithProvider(settings.oidc, s.url)
	s.handler, err = web.New(web.Config{
		Store: s.db.Store, Service: s.service, Access: s.access, PublicURL: s.url, TokenRate: settings.tokenRate, Logger: s.logger,
	})
	return err
}

// run serves and replays until ctx ends, and then drains.
func (s *server) run(ctx context.Context) error {
	requests, hurry := context.WithCancel(context.WithoutCancel(ctx))
	defer hurry()
	front := &http.Server{
		Handler:           s.handler,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.logger.Handler(), slog.LevelWarn),
	}

	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() error { return s.service.Work(ctx) })
	parts.Go(func() error {
		if err := front.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			return fmt.Errorf("serving: %w", err)
		}
		return nil
	})
	parts.Go(func() error {
		<-ctx.Done()
		s.logger.Info("shutting down")
		defer time.AfterFunc(requestGrace, hurry).Stop()
		limit, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownLimit)
		defer cancel()
		if front.Shutdown(limit) != nil {
			return front.Close()
		}
		return nil
	})
	return parts.Wait()
}

// close ends the database and the browser. Call it after run has returned.
func (s *server) close() error {
	if s.listener != nil {
		s.listener.Close() // Serving, if it came to that, has closed it already.
	}
	if s.pool != nil {
		s.pool.Close()
	}
	return s.db.Close()
}

func Listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is in use; stop the program that has it, or choose another port with --listen", address)
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s (%w); choose another address with --listen", address, failed.Err)
	}
	return listener, err
}

// LocalURL reaches the listener from this machine.
func LocalURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
