package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"referee/cmd/referee/shop"
	"referee/models"
	"referee/referee/bundle"
)

const (
	DemoProject = "garden-shop"
	demoActor   = "demo"
	previewName = "preview"
)

// DemoCommand is `referee demo`.
func DemoCommand() *cobra.Command {
	var settings serverSettings
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run the server with a shop that has real bugs, and judge findings about it",
		Long: `Run the server beside a small shop that has real bugs, and judge findings about it, until interrupted.

It prints a one-time link that signs you in. The shop, its review widget and a preview of the shop take the three
ports after the server's, on loopback, or free ones if those are taken. A second start on the same data folder goes on where the first ended.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return runDemo(command.Context(), settings, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	// The demo reads no REFEREE_* settings, so that it never lands in a real server's data by accident.
	all := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	settings.declare(all)
	if settings.Data != "" {
		settings.Data += "-demo"
	}
	all.Lookup("data").DefValue = settings.Data
	settings.log.level, settings.drain, settings.adopt = slog.LevelWarn, 0, true
	for _, name := range []string{"listen", "data"} {
		command.Flags().AddFlag(all.Lookup(name))
	}
	return command
}

// demo is the server, the shop, and the terminal that shows what happens between them.
type demo struct {
	*server
	shop, preview *shop.Shop
	stdout        io.Writer
}

func runDemo(ctx context.Context, settings serverSettings, stdout, stderr io.Writer) (err error) {
	d := &demo{stdout: stdout}
	if d.server, err = openServer(ctx, settings, stderr); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.close()) }()
	d.shop, err = shop.Start(shop.Config{
		Site: listenBeside(settings.listen, 1), Widget: listenBeside(settings.listen, 2), OnDeploy: d.reportDeploy,
	})
	if err != nil {
		return err
	}
	defer d.shop.Close()
	if d.preview, err = shop.Start(shop.Config{Site: listenBeside(settings.listen, 3), Preview: true, OnDeploy: d.reportPreviewDeploy}); err != nil {
		return err
	}
	defer d.preview.Close()
	if err := d.applyProject(ctx); err != nil {
		return err
	}
	link, err := d.access.SignInLink(ctx, models.User{Email: "demo@referee.example", Name: "Demo user", Role: models.RoleLead})
	if err != nil {
		return err
	}
	fmt.Fprintf(stdout, "\nOpen this link to sign in and watch (it works once):\n\n  %s%s\n\n", d.url, link)

	parts, running := errgroup.WithContext(ctx)
	parts.Go(func() error { return d.run(running) })
	parts.Go(func() error {
		if err := d.judgeExamples(running); running.Err() != nil {
			return nil //nolint:nilerr // The demo was stopped, and the next start takes up the rest.
		} else if err != nil {
			return err
		}
		fmt.Fprintf(stdout, `
  Sign in         %s%s
  The shop        %s
  Deploy the fix  %[3]s/release
  Its preview     %s
  Data            %s

Ctrl+C ends the demo. Remove the data folder to start afresh.
`, d.url, link, d.shop.URL(), d.preview.URL(), settings.Data)
		return nil
	})
	return parts.Wait()
}

// listenBeside takes a loopback port just above an address's, so that the shop keeps its place from start to start.
// Where it cannot, it returns nil, and the shop picks a free port.
func listenBeside(address string, offset int) net.Listener {
	_, text, _ := net.SplitHostPort(address)
	port, _ := strconv.Atoi(text)
	if port == 0 {
		return nil
	}
	listener, _ := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port+offset)))
	return listener
}

// applyProject creates the project. On a later start it keeps the user's settings, and only follows a shop that moved.
func (d *demo) applyProject(ctx context.Context) error {
	project, err := bundle.ReadProject(d.shop.ProjectFile())
	if err != nil {
		return err
	}
	preview := models.Environment{BaseURL: d.preview.URL(), Baseline: models.DefaultEnvironment}
	project.Environments = map[string]models.Environment{previewName: preview}
	_, err = d.service.ChangeProject(ctx, DemoProject, demoActor, func(stored *models.Project) {
		if stored.BaseURL != project.BaseURL || stored.Environments[previewName].BaseURL != preview.BaseURL {
			// Stored secrets never follow an address, so the shop's own account is given again.
			stored.Accounts, stored.Environments = project.Accounts, maps.Collect(maps.All(stored.Environments))
			stored.Environments[previewName] = preview
		}
		stored.BaseURL, stored.ThirdParty = project.BaseURL, project.ThirdParty
	})
	if models.KindOf(err) == models.ErrNotFound {
		_, err = d.service.ApplyProject(ctx, DemoProject, project, demoActor)
	}
	return err
}

// reportDeploy is the shop's deploy hook.
func (d *demo) reportDeploy(ctx context.Context, release shop.Release) error {
	deployed, err := d.service.Deploy(ctx, DemoProject, string(release), demoActor)
	if err == nil {
		fmt.Fprintf(d.stdout, "\nThe %s shop is live, and %d findings are being replayed against it.\n", release, deployed.Checking)
	}
	return err
}

func (d *demo) reportPreviewDeploy(ctx context.Context, release shop.Release) error {
	_, err := d.service.DeployAt(ctx, DemoProject, d.preview.URL(), string(release), demoActor)
	return err
}
