// Package token makes and checks the secrets by which borrowed machines are known.
package token

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"log/slog"
	"regexp"
	"strings"
)

const idLength = 10

var form = regexp.MustCompile(`^NQ_([A-Z2-7]{10})_[A-Z2-7]{26}$`)

// Secret is a whole token. It prints as a placeholder, so that it cannot slip into a log.
type Secret struct{ text string }

// NewID makes the part of a token by which it is looked up.
func NewID() string { return rand.Text()[:idLength] }

// New makes a token with 130 random bits.
func New(id string) Secret { return Secret{"NQ_" + id + "_" + rand.Text()[:26]} }

// Parse reads a token as it was pasted. Its error never quotes the text.
func Parse(text string) (Secret, error) {
	text = strings.ToUpper(strings.Trim(text, " \t\r\n\"'"))
	if !form.MatchString(text) {
		return Secret{}, errors.New("the token is not valid: it should be NQ_ and 37 more characters, as nqueens tokens create printed it")
	}
	return Secret{text}, nil
}

// ID is no secret.
func (s Secret) ID() string { return form.FindStringSubmatch(s.text)[1] }

// Reveal is the token itself.
func (s Secret) Reveal() string { return s.text }

// Hash is all that is stored. A token is too random to be guessed, so a slow hash would add nothing.
func (s Secret) Hash() string {
	sum := sha256.Sum256([]byte(s.text))
	return hex.EncodeToString(sum[:])
}

// Matches compares in constant time.
func (s Secret) Matches(hash string) bool {
	return subtle.ConstantTimeCompare([]byte(s.Hash()), []byte(hash)) == 1
}

func (Secret) String() string { return "[token]" }

// LogValue implements slog.LogValuer.
func (s Secret) LogValue() slog.Value { return slog.StringValue(s.String()) }
