// Some builds of PostgreSQL 18 include <xlocale.h>, which glibc has merged into <locale.h>.
// This folder is searched last, so a system that has the header keeps its own.
#pragma once

#include <locale.h>
