#include "compiler/frontend/encodings.h"

#include <string.h>

#define BLANK(bytes, name)                                                                         \
    { bytes, name, NULL, false }
#define MARK(bytes, name, ascii)                                                                   \
    { bytes, name, ascii, false }

/* No character in UTF-8 starts with the bytes of the other encodings' rows. */
static const struct lookalike lookalikes[] = {
    {"\xef\xbb\xbf", "a byte-order mark (U+FEFF)", NULL, true}, /* where files were joined */
    BLANK("\xc2\xa0", "a no-break space (U+00A0)"),
    BLANK("\xe2\x80\x82", "an en space (U+2002)"),
    BLANK("\xe2\x80\x83", "an em space (U+2003)"),
    BLANK("\xe2\x80\x89", "a thin space (U+2009)"),
    BLANK("\xe2\x80\x8b", "a zero-width space (U+200B)"),
    BLANK("\xe2\x80\xaf", "a narrow no-break space (U+202F)"),
    BLANK("\xe3\x80\x80", "a full-width space (U+3000)"),
    BLANK("\xa0", "a no-break space (Windows-1252)"),
    BLANK("\x81\x40", "a full-width space (Shift-JIS)"),
    MARK("\xe2\x80\x98", "a smart quote (U+2018)", "'"),
    MARK("\xe2\x80\x99", "a smart quote (U+2019)", "'"),
    MARK("\xe2\x80\x9c", "a smart quote (U+201C)", "\""),
    MARK("\xe2\x80\x9d", "a smart quote (U+201D)", "\""),
    MARK("\xe2\x80\x9e", "a smart quote (U+201E)", "\""),
    MARK("\x91", "a smart quote (Windows-1252)", "'"),
    MARK("\x92", "a smart quote (Windows-1252)", "'"),
    MARK("\x93", "a smart quote (Windows-1252)", "\""),
    MARK("\x94", "a smart quote (Windows-1252)", "\""),
    MARK("\xe2\x80\x90", "a typographic hyphen (U+2010)", "-"),
    MARK("\xe2\x80\x91", "a no-break hyphen (U+2011)", "-"),
    MARK("\xe2\x80\x93", "an en dash (U+2013)", "-"),
    MARK("\xe2\x80\x94", "an em dash (U+2014)", "--"),
    MARK("\xe2\x88\x92", "a minus sign (U+2212)", "-"),
    MARK("\x96", "an en dash (Windows-1252)", "-"),
    MARK("\xc3\x97", "a multiplication sign (U+00D7)", "*"),
    MARK("\xe2\x88\x97", "an asterisk operator (U+2217)", "*"),
    MARK("\xef\xbc\x88", "a full-width parenthesis (U+FF08)", "("),
    MARK("\xef\xbc\x89", "a full-width parenthesis (U+FF09)", ")"),
    MARK("\xef\xbc\x8c", "a full-width comma (U+FF0C)", ","),
    MARK("\xef\xbc\x9b", "a full-width semicolon (U+FF1B)", ";"),
};

const struct lookalike *find_lookalike(const char *text) {
    for (size_t i = 0; (*text & 0x80) && i < COUNT_OF(lookalikes); i++)
        if (strncmp(text, lookalikes[i].bytes, strlen(lookalikes[i].bytes)) == 0)
            return &lookalikes[i];
    return NULL;
}

size_t utf8_length(const char *text) {
    unsigned lead = (unsigned char)*text;
    size_t length = 1 + (size_t)((lead >= 0xc2) + (lead >= 0xe0) + (lead >= 0xf0));
    if (lead >= 0x80 && (length == 1 || lead > 0xf4))
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}
