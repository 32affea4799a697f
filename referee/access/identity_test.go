package access

import (
	"encoding/json"
	"testing"
)

func TestWhatProvidersSayOfAnAddress(t *testing.T) {
	google := ProviderConfig{Issuer: googleIssuer, JoinDomains: []string{"shop.example"}}
	for claims, want := range map[string]struct{ verified, joinsByGoogle bool }{
		`{"email_verified": true, "hd": "shop.example"}`: {true, true},
		`{"email_verified": "true"}`:                     {true, false},
		`{"xms_edov": true}`:                             {true, false},
		`{"email_verified": false, "xms_edov": true}`:    {false, false},
	} {
		var who identity
		if err := json.Unmarshal([]byte(claims), &who); err != nil {
			t.Fatal(err)
		}
		if verified, joins := *who.verification(), google.mayJoin("bo@shop.example", who); verified != want.verified || joins != want.joinsByGoogle {
			t.Errorf("%s: verified is %t, and joining %t", claims, verified, joins)
		}
	}
}
