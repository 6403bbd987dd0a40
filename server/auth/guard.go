package auth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"planroom/internal/account"
	"planroom/internal/session"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/reply"
	"planroom/server/route"
	"planroom/views"
)

// sender is what Guard leaves in a request's context.
type sender struct {
	identity   account.Identity
	generation uint64
	// guest stands in for identity if they came by a link to the session guestOf.
	guest   planmode.Actor
	guestOf string
	// browser is the id of the sign-in that gives a guest their account's name, if they have one.
	browser string
}

type senderKey struct{}

var errNoCredential = planmode.Refuse(wire.CodeUnauthorized, `Sign in, or send a token as "Authorization: Bearer TOKEN".`)

// Guard returns a route's handler, behind the check that its Access asks for.
func (a *Auth) Guard(rt route.Route) http.Handler {
	if rt.Access == route.Open {
		return rt.Handler
	}
	page := rt.Access == route.Page
	rt.Handler = a.whileValid(rt.Handler)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		from, err := a.senderOf(r)
		if rt.Guests {
			from, err = a.senderOrGuest(r, from, err)
		}
		if token, sent := bearer(r); sent {
			err = a.miss(w, r, token, err)
		}
		switch {
		case err != nil && page:
			a.turnAway(w, r, err)
		case err != nil:
			reply.Error(w, r, err)
		case page && from.guestOf == "" && !from.identity.IsPerson():
			renderError(w, r, planmode.Refuse(planmode.CodeForbidden, "An agent token cannot open pages. Sign in with a browser."))
		default:
			rt.Handler(w, r.WithContext(context.WithValue(r.Context(), senderKey{}, from)))
		}
	})
}

// Identity returns who sent a request. It is zero on an open route, and for a guest.
func Identity(r *http.Request) account.Identity {
	from, _ := r.Context().Value(senderKey{}).(sender)
	return from.identity
}

// Credential names the token, browser or share link behind a request. It is empty on an open route.
func Credential(r *http.Request) string {
	from, _ := r.Context().Value(senderKey{}).(sender)
	if from.guestOf != "" {
		return path.Join(from.guestOf, from.guest.Link, from.browser)
	}
	return from.identity.CredentialID
}

// Caller returns who sent a request, in the terms of the session service.
func Caller(r *http.Request) session.Caller {
	from, ok := r.Context().Value(senderKey{}).(sender)
	if !ok {
		return session.Caller{}
	}
	if from.guestOf != "" {
		return session.Caller{Actor: from.guest}
	}
	return session.Caller{Actor: from.identity.Actor(), UserID: from.identity.User.ID, Generation: from.generation}
}

// Recheck returns a function that gives a refusal once the request's credential
// is gone. It keeps neither the request nor the secret, so a socket can hold it.
func (a *Auth) Recheck(r *http.Request) func(context.Context) error {
	if from, _ := r.Context().Value(senderKey{}).(sender); from.guestOf != "" {
		return func(ctx context.Context) error {
			_, err := a.sharing.Live(ctx, from.guestOf, from.guest.Link)
			if err == nil && from.browser != "" {
				return a.accounts.Verify(ctx, from.browser)
			}
			return err
		}
	}
	id := Identity(r).CredentialID
	return func(ctx context.Context) error { return a.accounts.Verify(ctx, id) }
}

func (a *Auth) senderOf(r *http.Request) (from sender, err error) {
	if from.identity, err = a.identify(r); err != nil {
		return sender{}, err
	}
	// Read as zero, a garbled generation would pass for a client with no lease.
	if header := r.Header.Get(wire.GenerationHeader); header != "" {
		if from.generation, err = strconv.ParseUint(header, 10, 64); err != nil {
			return sender{}, planmode.Refuse(planmode.CodeInvalid, "Set %s to the number that the claim gave.", wire.GenerationHeader)
		}
	}
	return from, nil
}

// identify never falls back from a bad token to the cookie. It ignores other
// schemes of Authorization, which may be meant for a proxy.
func (a *Auth) identify(r *http.Request) (account.Identity, error) {
	if token, sent := bearer(r); sent {
		return a.accounts.Authenticate(r.Context(), token)
	}
	if secret := a.browser.get(r); secret != "" {
		return a.accounts.AuthenticateBrowser(r.Context(), secret)
	}
	return account.Identity{}, errNoCredential
}

func bearer(r *http.Request) (token string, sent bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

func (a *Auth) turnAway(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case reply.Scripted(r) && errors.Is(err, errNoCredential):
		reply.Error(w, r, account.ErrSignedOut)
	case reply.Scripted(r):
		reply.Error(w, r, err)
	case !signedOut(err):
		renderError(w, r, err)
	case errors.As(err, new(deadPassError)):
		render(w, r, http.StatusUnauthorized, views.LinkEnded(err.Error(), views.SessionPath(r.PathValue("id"))))
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		target := signInPath
		if wanted := r.URL.RequestURI(); wanted != "/" {
			target += "?" + url.Values{"next": {wanted}}.Encode()
		}
		http.Redirect(w, r, target, http.StatusSeeOther)
	default:
		render(w, r, http.StatusUnauthorized, a.signInPage(r, "You are signed out, so nothing was changed. "+whyOut(err)).Page())
	}
}

// whyOut returns what the sign-in page must say to someone whom signing in will not help.
func whyOut(err error) string {
	if errors.Is(err, account.ErrDisabled) {
		return err.Error()
	}
	return ""
}

func signedOut(err error) bool { return planmode.CodeOf(err) == wire.CodeUnauthorized }

// personOnly keeps an agent from making itself a credential that could decide.
func personOnly(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !Identity(r).IsPerson() {
			reply.Error(w, r, planmode.Refuse(planmode.CodeForbidden, "An agent token cannot manage people, tokens or sign-in links. Use a personal token."))
			return
		}
		next(w, r)
	}
}
