package account

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"planroom/internal/store"
	"planroom/internal/wire"
)

const (
	// PairingLife is how long a pairing code can be used.
	PairingLife = 5 * time.Minute

	// spentLife is how long a used code is still reported as waiting, while its device is stored.
	spentLife = 10 * time.Second

	// codeAlphabet is Crockford's base 32, which leaves out the letters that pass for digits.
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	// codeLength gives 50 bits: short enough to type, and too many to try within a code's life.
	codeLength = 10
)

// pairing signs in another device of someone who is signed in. A code is too
// short to carry an id, so its digest is the record's.
type pairing struct {
	// DeviceID is the id that the device's credential will have.
	DeviceID string `json:"device_id,omitempty"`
	Spent    bool   `json:"spent,omitempty"`
	UserID   string `json:"user_id"`
	// CredentialID is what asked for the code, which does not outlive it.
	CredentialID string    `json:"credential_id"`
	ExpiresAt    time.Time `json:"expires_at"`
}

func (p pairing) lists() map[string]string {
	key := store.TimeKey(p.ExpiresAt)
	return map[string]string{listExpiry: key, listOf(p.UserID, Browser): key}
}

// NewPairingCode returns a code like "7KQ2M-X9TBD", which ends the person's earlier one.
func (a *Accounts) NewPairingCode(ctx context.Context, by Identity) (string, error) {
	if !by.IsPerson() {
		return "", unauthorized("Sign in to pair a device.")
	}
	if err := a.endPairings(ctx, by.User.ID); err != nil {
		return "", err
	}
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // it never fails
	for i, b := range code {
		code[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	p := pairing{DeviceID: wire.NewID(), UserID: by.User.ID, CredentialID: by.CredentialID, ExpiresAt: time.Now().UTC().Add(PairingLife)}
	if err := a.pairings.Create(ctx, pairingID(string(code)), p); err != nil {
		return "", err
	}
	return string(code[:codeLength/2]) + "-" + string(code[codeLength/2:]), nil
}

// Pair spends a code as someone typed it, and is otherwise like [Accounts.SignIn].
func (a *Accounts) Pair(ctx context.Context, typed, device string) (string, error) {
	device, err := checkName(device)
	if err != nil {
		return "", err
	}
	p, err := a.pairings.Update(ctx, pairingID(typed), func(p *pairing, found bool) error {
		if !found || p.Spent || expired(p.ExpiresAt) {
			return unauthorized("This code is mistyped, used or expired. Check it, or make a new one.")
		}
		p.Spent, p.ExpiresAt = true, time.Now().UTC().Add(spentLife)
		return nil
	})
	if err != nil {
		return "", err
	}
	if err := a.Verify(ctx, p.CredentialID); err != nil {
		return "", err
	}
	user, err := a.User(ctx, p.UserID)
	if err != nil {
		return "", err
	}
	return a.newBrowser(ctx, user, device, p.DeviceID)
}

// PairingOutcome is what has come of a code. It is zero if the code has ended unused.
type PairingOutcome struct {
	Waiting bool
	// Device is the name of the browser that the code signed in. It is empty once that browser has been signed out.
	Device string
}

// PairingDevice returns the id by which to ask for a code's outcome, which unlike
// the code is no secret. It is empty once the code has been replaced or swept.
func (a *Accounts) PairingDevice(ctx context.Context, code string) (string, error) {
	p, err := a.pairings.Get(ctx, pairingID(code))
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	}
	return p.DeviceID, err
}

// PairingOutcome returns what has come of one of a person's codes.
func (a *Accounts) PairingOutcome(ctx context.Context, userID, deviceID string) (PairingOutcome, error) {
	codes, _, err := a.pairings.List(ctx, store.Query{List: listOf(userID, Browser), Limit: pageSize})
	if err != nil {
		return PairingOutcome{}, err
	}
	device, err := get(ctx, a.credentials, deviceID)
	if err == nil && device.UserID == userID && device.Kind == Browser {
		return PairingOutcome{Device: device.Name}, nil
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return PairingOutcome{}, err
	}
	return PairingOutcome{Waiting: slices.ContainsFunc(codes, func(p pairing) bool { return p.DeviceID == deviceID && !expired(p.ExpiresAt) })}, nil
}

func pairingID(typed string) string { return string(digestOf(strings.Map(codeRune, typed))) }

func (a *Accounts) endPairings(ctx context.Context, userID string) error {
	records, err := a.pairings.Records.List(ctx, store.Query{Kind: a.pairings.Kind, List: listOf(userID, Browser), Limit: pageSize})
	if err != nil {
		return err
	}
	for _, record := range records {
		if _, err := a.pairings.Take(ctx, record.ID); err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return nil
}

// codeRune forgives case, spacing, any dash, and letters typed for digits.
func codeRune(r rune) rune {
	switch r = unicode.ToUpper(r); {
	case unicode.In(r, unicode.White_Space, unicode.Dash):
		return -1
	case r == 'O':
		return '0'
	case r == 'I' || r == 'L':
		return '1'
	}
	return r
}
