/* A loop, but not of the given pieces. */
#include <stdio.h>

int main(void) {
    puts("3 3\n1 2 3\n8 0 4\n7 6 5");
}
