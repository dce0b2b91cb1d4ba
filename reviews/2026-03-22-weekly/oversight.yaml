unapproved: {}
waivers: []
