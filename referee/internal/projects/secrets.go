package projects

import (
	"context"
	"encoding/pem"
	"slices"
	"strings"

	"referee/models"
)

// secret is one secret of a project.
type secret struct {
	// field is the path to it in the project file.
	field string
	// name knows it again in a later version, in which lists may be in another order.
	name  string
	value string
	mask  string
	// seenBy is who gets to see it.
	seenBy audience
}

// Masked returns the project as it may be shown.
func Masked(project models.Project) models.Project {
	return replaceSecrets(project, func(s secret) string { return s.mask })
}

func (s secret) isMasked() bool { return strings.HasSuffix(s.value, models.Masked) }

func hasMasks(project models.Project) (found bool) {
	replaceSecrets(project, func(s secret) string {
		found = found || s.isMasked()
		return s.value
	})
	return found
}

// NeedsSecretsToReplay reports whether a masked project lacks a secret that goes to its site or its proxy.
func NeedsSecretsToReplay(masked models.Project) bool {
	masked.Jira, masked.Notify = models.Jira{}, nil
	return hasMasks(masked)
}

// WithSecrets returns a project for work that has to reach its site or its tracker. It must not be shown.
func (s *Service) WithSecrets(ctx context.Context, slug string) (models.ProjectVersion, error) {
	version, sealed, err := s.Store.SealedProject(ctx, slug)
	if err != nil {
		return models.ProjectVersion{}, err
	}
	version.Project, err = s.Key.Open(version, sealed)
	return version, err
}

// restoreSecrets fills in the masks of a project from the stored one. A secret is never taken along to a wider audience,
// or whoever may edit a project could read its secrets by having them sent to a server of their own.
func restoreSecrets(project, stored models.Project) (models.Project, error) {
	known := map[string]secret{}
	replaceSecrets(stored, func(s secret) string {
		known[s.name] = s
		return s.value
	})
	var faults []models.Fault
	restored := replaceSecrets(project, func(s secret) string {
		if !s.isMasked() {
			return s.value
		}
		kept, found := known[s.name]
		if !found {
			faults = append(faults, models.Fault{Field: s.field, Message: "is masked, but no secret is stored for it: give the real value"})
		} else if risk := s.seenBy.beyond(kept.seenBy); risk != "" {
			faults = append(faults, models.Fault{Field: s.field, Message: risk + ": give the real value again"})
		}
		return kept.value
	})
	if len(faults) > 0 {
		return models.Project{}, &models.Error{Kind: models.ErrInvalid, Message: "the stored secrets cannot be kept", Faults: faults}
	}
	return restored, nil
}

// audience is who can read a secret on its way.
type audience struct {
	addresses []string
	// proxied has a proxy's origin and a site's, for each site that is reached through one.
	proxied [][2]string
	// authorities are the private certificates whose holders can pose as an address.
	authorities []string
	// anyCertificate lets whoever is on the way pose as one.
	anyCertificate bool
}

func sentTo(address string) audience { return audience{addresses: []string{address}} }

// siteAudience is who can read what a replay sends to the site.
func siteAudience(project models.Project) audience {
	site := audience{addresses: project.FirstPartyOrigins(), anyCertificate: project.TLS.Insecure}
	for _, origin := range site.addresses {
		if project.Proxy.URL != "" && !models.HostsCover(project.Proxy.Bypass, models.Endpoint(origin)) {
			site.proxied = append(site.proxied, [2]string{models.Origin(project.Proxy.URL), origin})
		}
	}
	for block, rest := pem.Decode([]byte(project.TLS.CA)); block != nil; block, rest = pem.Decode(rest) {
		site.authorities = append(site.authorities, string(block.Bytes))
	}
	return site
}

// beyond says how the audience is wider than an earlier one, or nothing if it is not.
func (a audience) beyond(earlier audience) string {
	switch {
	case hasNew(a.addresses, earlier.addresses):
		return "would be sent to a new address"
	case hasNew(a.proxied, earlier.proxied):
		return "would be sent through a proxy that has not seen it"
	case earlier.anyCertificate:
		return ""
	case a.anyCertificate, hasNew(a.authorities, earlier.authorities):
		return "would be sent to a server whose certificate was not trusted before"
	default:
		return ""
	}
}

func hasNew[T comparable](now, earlier []T) bool {
	return slices.ContainsFunc(now, func(item T) bool { return !slices.Contains(earlier, item) })
}
