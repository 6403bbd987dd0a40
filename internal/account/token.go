package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"planroom/internal/store"
	"planroom/internal/wire"
	"planroom/planmode"
)

// MinAdminToken is the length of the shortest administrator's token.
const MinAdminToken = 24

// adminTokenID cannot be the id of a stored credential.
const adminTokenID = "admin-token"

type adminToken struct {
	digest digest
	userID string
}

// SetAdminToken makes secret a personal token of the first administrator, in
// place of any earlier one; an empty secret leaves none.
//
// It is held in memory, so each replica must be given it. That way it ends with
// the setting that it came from, and the store never holds the hash of a secret
// that a person may have chosen badly.
func (a *Accounts) SetAdminToken(ctx context.Context, secret string) error {
	if secret == "" {
		a.adminToken.Store(nil)
		return nil
	}
	secret = strings.TrimSpace(secret)
	if n := len([]rune(secret)); n < MinAdminToken {
		return fmt.Errorf("PLANROOM_ADMIN_TOKEN has %d characters and needs %d or more; try `openssl rand -hex 24`", n, MinAdminToken)
	}
	admin, err := a.FirstAdmin(ctx)
	if err != nil {
		return err
	}
	a.adminToken.Store(&adminToken{digest: digestOf(secret), userID: admin.ID})
	return nil
}

// NewToken gives a person a token, which lasts until it is revoked. The name may be empty.
func (a *Accounts) NewToken(ctx context.Context, userID string, kind wire.TokenKind, name string) (wire.Token, error) {
	switch kind {
	case wire.AgentToken:
		name = cmp.Or(name, "Agent")
	case wire.PersonalToken:
		name = cmp.Or(name, "Personal token")
	default:
		return wire.Token{}, planmode.Refuse(planmode.CodeInvalid, `Set kind to "agent" or "personal".`)
	}
	name, err := checkName(name)
	if err != nil {
		return wire.Token{}, err
	}
	return a.issue(ctx, Credential{UserID: userID, Kind: kind, Name: name})
}

// Authenticate returns whose token this is, or an unauthorized refusal.
func (a *Accounts) Authenticate(ctx context.Context, secret string) (Identity, error) {
	if token := a.adminToken.Load(); token != nil && token.digest.matches(secret) {
		return a.adminIdentity(ctx, token)
	}
	identity, err := a.identify(ctx, secret)
	if errors.Is(err, store.ErrNotFound) || identity.Kind == Browser {
		return Identity{}, unauthorized("This server does not know that token, or it was revoked. Run `planroom login` for a new agent token.")
	}
	return identity, err
}

// TokenHolder returns whose token this is, or an unauthorized refusal, and does not count as its use.
func (a *Accounts) TokenHolder(ctx context.Context, secret string) (User, error) {
	_, user, err := a.lookUp(ctx, secret)
	if errors.Is(err, store.ErrNotFound) {
		return User{}, unauthorized("This token has been revoked.")
	}
	return user, err
}

func (a *Accounts) adminIdentity(ctx context.Context, token *adminToken) (Identity, error) {
	user, err := a.users.Get(ctx, token.userID)
	if err != nil {
		return Identity{}, err
	}
	if user.Disabled {
		return Identity{}, unauthorized("PLANROOM_ADMIN_TOKEN belongs to the first administrator, whose account is disabled.")
	}
	return Identity{User: user, Kind: wire.PersonalToken, CredentialID: adminTokenID, CredentialName: "PLANROOM_ADMIN_TOKEN"}, nil
}

// AgentOwner returns the id of the person who has an agent token. It returns "" for
// a credential of another kind, or one that does not exist. It authorises nobody.
func (a *Accounts) AgentOwner(ctx context.Context, id string) (string, error) {
	c, err := get(ctx, a.credentials, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && c.Kind != wire.AgentToken {
		return "", nil
	}
	return c.UserID, err
}

// RevokeToken ends a token, or a browser's sign-in, at the word of the person
// with byUserID: its owner or an administrator. Others are told that there is none.
func (a *Accounts) RevokeToken(ctx context.Context, byUserID, id string) error {
	by, err := a.User(ctx, byUserID)
	if err != nil {
		return err
	}
	c, err := get(ctx, a.credentials, id)
	if err == nil && c.UserID != by.ID && !by.Admin {
		err = store.ErrNotFound
	}
	if err == nil {
		_, err = a.credentials.Take(ctx, id)
	}
	if errors.Is(err, store.ErrNotFound) {
		return planmode.Refuse(planmode.CodeNotFound, "You have no token %.80q. It may have been revoked already.", id)
	}
	return err
}
