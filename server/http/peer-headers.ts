// The HTTP server sets these on every request, over whatever the client sent. Next tells a handler neither.
export type PeerHeader = "x-refloat-peer";
export type UrlHeader = "x-refloat-url";
