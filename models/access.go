package models

import (
	"slices"
	"time"
)

// Role is the standing of a person or a token.
type Role string

// The roles. Only a token can be an agent.
const (
	RoleAgent    Role = "agent"
	RoleViewer   Role = "viewer"
	RoleReviewer Role = "reviewer"
	RoleLead     Role = "lead"
)

// Roles lists every role.
func Roles() []Role { return []Role{RoleAgent, RoleViewer, RoleReviewer, RoleLead} }

// Permission is something that only some roles may do. Its text completes "may not".
type Permission string

// The permissions.
const (
	PermRead   Permission = "read"
	PermSubmit Permission = "submit findings"
	PermReplay Permission = "replay findings"
	PermDecide Permission = "decide findings"
	PermManage Permission = "change settings"
)

// Roles lists the roles that have the permission.
func (p Permission) Roles() []Role {
	switch p {
	case PermRead:
		return Roles()
	case PermSubmit:
		return []Role{RoleAgent, RoleLead}
	case PermReplay:
		return []Role{RoleAgent, RoleReviewer, RoleLead}
	case PermDecide:
		return []Role{RoleReviewer, RoleLead}
	case PermManage:
		return []Role{RoleLead}
	}
	return nil
}

// Principal is who makes a request: a person or a token. The zero Principal is nobody, and may do nothing.
type Principal struct {
	Name string
	Role Role
	// Project is the slug of the only project that a token is good for, or empty for all.
	Project string
	// UserID is 0 for a token.
	UserID int64
}

// Token is the name of the principal if it is a token. A person may have any name, and gets nothing by it.
func (p Principal) Token() string {
	if p.UserID != 0 {
		return ""
	}
	return p.Name
}

// May reports whether the principal's role has the permission.
func (p Principal) May(permission Permission) bool {
	return slices.Contains(permission.Roles(), p.Role)
}

// Sees reports whether the project is within the principal's reach.
func (p Principal) Sees(slug string) bool {
	return p.May(PermRead) && (p.Project == "" || p.Project == slug)
}

// User is a person who signs in to the pages.
type User struct {
	ID    int64
	Email string
	Name  string
	Role  Role
	// PasswordHash is empty for a person who cannot sign in with a password.
	PasswordHash string `json:"-"`
	CreatedAt    time.Time
}

// Principal is the user as the maker of requests.
func (u User) Principal() Principal { return Principal{Name: u.Name, Role: u.Role, UserID: u.ID} }
