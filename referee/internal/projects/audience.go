package projects

import (
	"cmp"
	"encoding/pem"
	"slices"
	"strings"

	"referee/models"
)

// audience is who can read a secret on its way.
type audience []receiver

// receiver is an address that a secret is sent to, with those who could read it there or pose as it.
type receiver struct {
	address string
	// proxy is the origin of the one through which the address is reached, if there is one.
	proxy string
	tls   models.TLS
}

func sentTo(address string) audience { return audience{{address: address}} }

// environmentAudience is who can read what a replay sends to an environment. A pattern counts as one address.
func environmentAudience(project models.Project, environment models.Environment) (all audience) {
	if environment.Origins != nil {
		project.Origins = environment.Origins
	}
	for _, address := range append([]string{environment.BaseURL}, project.Origins...) {
		to := receiver{address: cmp.Or(models.Origin(address), address), tls: *cmp.Or(environment.TLS, &project.TLS)}
		if !models.HostsCover(project.Proxy.Bypass, models.Endpoint(strings.ReplaceAll(address, "*", "0"))) {
			to.proxy = models.Origin(project.Proxy.URL)
		}
		all = append(all, to)
	}
	return all
}

// sharedAudience is that of the default environment, and of the others that inherit a secret.
func sharedAudience(project models.Project, inherits func(models.Environment) bool) audience {
	all := environmentAudience(project, models.Environment{BaseURL: project.BaseURL})
	for _, environment := range project.Environments {
		if inherits(environment) {
			all = append(all, environmentAudience(project, environment)...)
		}
	}
	return all
}

// beyond says how the audience is wider than an earlier one, or nothing if it is not.
func (a audience) beyond(earlier audience) string {
	hasNew := func(covers func(was, now receiver) bool) bool {
		return slices.ContainsFunc(a, func(now receiver) bool {
			return !slices.ContainsFunc(earlier, func(was receiver) bool { return was.address == now.address && covers(was, now) })
		})
	}
	switch {
	case hasNew(func(_, _ receiver) bool { return true }):
		return "would be sent to a new address"
	case hasNew(func(was, now receiver) bool { return now.proxy == "" || now.proxy == was.proxy }):
		return "would be sent through a proxy that has not seen it"
	case hasNew(func(was, now receiver) bool { return trustsAllOf(was.tls, now.tls) }):
		return "would be sent to a server whose certificate was not trusted before"
	default:
		return ""
	}
}

func trustsAllOf(earlier, now models.TLS) bool {
	if earlier.Insecure {
		return true
	}
	known := authorities(earlier)
	return !now.Insecure && !slices.ContainsFunc(authorities(now), func(authority string) bool { return !slices.Contains(known, authority) })
}

func authorities(settings models.TLS) (all []string) {
	for block, rest := pem.Decode([]byte(settings.CA)); block != nil; block, rest = pem.Decode(rest) {
		all = append(all, string(block.Bytes))
	}
	return all
}
