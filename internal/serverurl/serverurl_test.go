package serverurl

import (
	"strings"
	"testing"
)

func TestCleanRefusesAPasswordThatADriverWouldTakeForAName(t *testing.T) {
	for url, refused := range map[string]bool{
		"redis://:s3cret@host:6379/0":                        false,
		"redis://:password=s3cret@host":                      false,
		"postgres://host/db?user=u&password=s3cret":          false,
		"postgres://host/db?sslpassword=s3cret":              false,
		"redis://host,password=s3cret":                       true,
		"postgres://host/db&password=s3cret":                 true,
		"postgres://host/db?user=u;PASSWORD=s3cret":          true,
		"postgres://host/db?sslmode=require?password=s3cret": true,
		"postgres://u:1/s3cret@host/db":                      true,
	} {
		if _, err := Clean(url); (err != nil) != refused || refused && strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
