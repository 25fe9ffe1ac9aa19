// Stands in for libiberty's header of this name. Its demanglers may be linked into anything, but
// the table of characters behind that header is under the plain LGPL.
#ifndef PP_CROSS_SAFE_CTYPE_H
#define PP_CROSS_SAFE_CTYPE_H

#define ISDIGIT(c) ((c) >= '0' && (c) <= '9')
#define ISLOWER(c) ((c) >= 'a' && (c) <= 'z')
#define ISUPPER(c) ((c) >= 'A' && (c) <= 'Z')
#define ISALNUM(c) (ISDIGIT(c) || ISLOWER(c) || ISUPPER(c))

#endif
