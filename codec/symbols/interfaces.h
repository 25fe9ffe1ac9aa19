// What we use of the public interfaces of elfutils and liblzma, which are loaded at run time, so
// that building needs none of their headers. tests/codec/test_interfaces.c holds all of it against
// those headers. That is why it comes as lists, and why the structures have names of their own.
#ifndef PP_SYMBOLS_INTERFACES_H
#define PP_SYMBOLS_INTERFACES_H

#include <stddef.h>
#include <stdint.h>

struct pp_elf_data {
    void *d_buf;
    unsigned d_type, d_version;
    size_t d_size;
    int64_t d_off;
    size_t d_align;
};

struct pp_dwarf_die {
    void *addr, *cu;
    void *unused[2];
};

struct pp_dwarf_attribute {
    unsigned code, form;
    void *unused[2];
};

struct pp_dwarf_op {
    uint8_t atom;
    uint64_t number, number2, offset;
};

struct pp_lzma_stream {
    const uint8_t *next_in;
    size_t avail_in;
    uint64_t total_in;
    uint8_t *next_out;
    size_t avail_out;
    uint64_t unused[12]; // They start as zeros. Where pointers are short, fewer would do.
};

// clang-format off

// Each row is X(result, name, parameters).
#define PP_ELFUTILS_FUNCTIONS(X)                                                                   \
    X(unsigned, elf_version, (unsigned))                                                           \
    X(int, elf_errno, (void))                                                                      \
    X(Elf *, elf_begin, (int, Elf_Cmd, Elf *))                                                     \
    X(Elf *, elf_memory, (char *, size_t))                                                         \
    X(int, elf_cntl, (Elf *, Elf_Cmd))                                                             \
    X(int, elf_end, (Elf *))                                                                       \
    X(Elf_Kind, elf_kind, (Elf *))                                                                 \
    X(char *, elf_getident, (Elf *, size_t *))                                                     \
    X(int, elf_getphdrnum, (Elf *, size_t *))                                                      \
    X(int, elf_getshdrnum, (Elf *, size_t *))                                                      \
    X(int, elf_getshdrstrndx, (Elf *, size_t *))                                                   \
    X(Elf_Scn *, elf_getscn, (Elf *, size_t))                                                      \
    X(Elf_Scn *, elf_nextscn, (Elf *, Elf_Scn *))                                                  \
    X(char *, elf_strptr, (Elf *, size_t, size_t))                                                 \
    X(Elf_Data *, elf_getdata, (Elf_Scn *, Elf_Data *))                                            \
    X(int, elf_compress, (Elf_Scn *, int, unsigned))                                               \
    X(Elf_Data *, elf64_xlatetof, (Elf_Data *, const Elf_Data *, unsigned))                        \
    X(int, gelf_getclass, (Elf *))                                                                 \
    X(size_t, gelf_fsize, (Elf *, Elf_Type, size_t, unsigned))                                     \
    X(Elf64_Ehdr *, gelf_getehdr, (Elf *, Elf64_Ehdr *))                                           \
    X(Elf64_Phdr *, gelf_getphdr, (Elf *, int, Elf64_Phdr *))                                      \
    X(Elf64_Shdr *, gelf_getshdr, (Elf_Scn *, Elf64_Shdr *))                                       \
    X(Elf64_Chdr *, gelf_getchdr, (Elf_Scn *, Elf64_Chdr *))                                       \
    X(Elf64_Sym *, gelf_getsym, (Elf_Data *, int, Elf64_Sym *))                                    \
    X(Elf64_Rela *, gelf_getrela, (Elf_Data *, int, Elf64_Rela *))                                 \
    X(size_t, gelf_getnote, (Elf_Data *, size_t, Elf64_Nhdr *, size_t *, size_t *))                \
    X(int, dwarf_errno, (void))                                                                    \
    X(Dwarf *, dwarf_begin_elf, (Elf *, Dwarf_Cmd, Elf_Scn *))                                     \
    X(Dwarf_OOM, dwarf_new_oom_handler, (Dwarf *, Dwarf_OOM))                                      \
    X(void, dwarf_setalt, (Dwarf *, Dwarf *))                                                      \
    X(int, dwarf_end, (Dwarf *))                                                                   \
    X(int, dwarf_nextcu, (Dwarf *, uint64_t, uint64_t *, size_t *, uint64_t *, uint8_t *, uint8_t *))\
    X(Dwarf_Die *, dwarf_offdie, (Dwarf *, uint64_t, Dwarf_Die *))                                 \
    X(uint64_t, dwarf_dieoffset, (Dwarf_Die *))                                                    \
    X(int, dwarf_tag, (Dwarf_Die *))                                                               \
    X(int, dwarf_child, (Dwarf_Die *, Dwarf_Die *))                                                \
    X(int, dwarf_siblingof, (Dwarf_Die *, Dwarf_Die *))                                            \
    X(ptrdiff_t, dwarf_ranges, (Dwarf_Die *, ptrdiff_t, uint64_t *, uint64_t *, uint64_t *))       \
    X(int, dwarf_hasattr, (Dwarf_Die *, unsigned))                                                 \
    X(Dwarf_Attribute *, dwarf_attr, (Dwarf_Die *, unsigned, Dwarf_Attribute *))                   \
    X(ptrdiff_t, dwarf_getattrs, (Dwarf_Die *, int (*)(Dwarf_Attribute *, void *), void *,         \
        ptrdiff_t))                                                                                \
    X(const char *, dwarf_formstring, (Dwarf_Attribute *))                                         \
    X(int, dwarf_formudata, (Dwarf_Attribute *, uint64_t *))                                       \
    X(Dwarf_Die *, dwarf_formref_die, (Dwarf_Attribute *, Dwarf_Die *))                            \
    X(Dwarf_CFI *, dwarf_getcfi, (Dwarf *))                                                        \
    X(Dwarf_CFI *, dwarf_getcfi_elf, (Elf *))                                                      \
    X(int, dwarf_cfi_end, (Dwarf_CFI *))                                                           \
    X(int, dwarf_cfi_addrframe, (Dwarf_CFI *, uint64_t, Dwarf_Frame **))                           \
    X(int, dwarf_frame_info, (Dwarf_Frame *, uint64_t *, uint64_t *, bool *))                      \
    X(int, dwarf_frame_cfa, (Dwarf_Frame *, Dwarf_Op **, size_t *))                                \
    X(int, dwarf_frame_register, (Dwarf_Frame *, int, Dwarf_Op[3], Dwarf_Op **, size_t *))

#define PP_LZMA_FUNCTIONS(X)                                                                       \
    X(lzma_ret, lzma_stream_decoder, (lzma_stream *, uint64_t, uint32_t))                          \
    X(lzma_ret, lzma_code, (lzma_stream *, lzma_action))                                           \
    X(void, lzma_end, (lzma_stream *))

// Each item is X(name, value).
#define PP_ELFUTILS_NUMBERS(X)                                                                     \
    X(ELF_C_READ, 1) X(ELF_C_FDDONE, 6)                                                            \
    X(ELF_K_ELF, 3)                                                                                \
    X(ELF_T_EHDR, 3) X(ELF_T_SHDR, 9) X(ELF_T_SYM, 11)                                             \
    X(DWARF_CB_OK, 0) X(DWARF_C_READ, 0)

#define PP_LZMA_NUMBERS(X)                                                                         \
    X(LZMA_OK, 0) X(LZMA_STREAM_END, 1) X(LZMA_FINISH, 3) X(LZMA_MEM_ERROR, 5)                     \
    X(LZMA_MEMLIMIT_ERROR, 6)

#define PP_DWARF_NUMBERS(X)                                                                        \
    X(DW_TAG_class_type, 0x02) X(DW_TAG_enumeration_type, 0x04) X(DW_TAG_lexical_block, 0x0b)      \
    X(DW_TAG_structure_type, 0x13) X(DW_TAG_union_type, 0x17) X(DW_TAG_inlined_subroutine, 0x1d)   \
    X(DW_TAG_module, 0x1e) X(DW_TAG_catch_block, 0x25) X(DW_TAG_subprogram, 0x2e)                  \
    X(DW_TAG_try_block, 0x32) X(DW_TAG_interface_type, 0x38) X(DW_TAG_namespace, 0x39)             \
    X(DW_AT_name, 0x03) X(DW_AT_stmt_list, 0x10) X(DW_AT_low_pc, 0x11) X(DW_AT_comp_dir, 0x1b)     \
    X(DW_AT_abstract_origin, 0x31) X(DW_AT_decl_line, 0x3b) X(DW_AT_specification, 0x47)           \
    X(DW_AT_ranges, 0x55) X(DW_AT_call_column, 0x57) X(DW_AT_call_file, 0x58)                      \
    X(DW_AT_call_line, 0x59) X(DW_AT_linkage_name, 0x6e) X(DW_AT_dwo_name, 0x76)                   \
    X(DW_AT_MIPS_linkage_name, 0x2007) X(DW_AT_GNU_dwo_name, 0x2130)                               \
    X(DW_FORM_data2, 0x05) X(DW_FORM_data4, 0x06) X(DW_FORM_data8, 0x07) X(DW_FORM_string, 0x08)   \
    X(DW_FORM_block, 0x09) X(DW_FORM_data1, 0x0b) X(DW_FORM_strp, 0x0e) X(DW_FORM_udata, 0x0f)     \
    X(DW_FORM_data16, 0x1e) X(DW_FORM_line_strp, 0x1f)                                             \
    X(DW_LNCT_path, 0x01) X(DW_LNE_end_sequence, 0x01) X(DW_LNS_copy, 0x01)                        \
    X(DW_LNCT_directory_index, 0x02) X(DW_LNE_set_address, 0x02) X(DW_LNS_advance_pc, 0x02)        \
    X(DW_LNS_advance_line, 0x03) X(DW_LNS_set_file, 0x04) X(DW_LNS_set_column, 0x05)               \
    X(DW_LNS_const_add_pc, 0x08) X(DW_LNS_fixed_advance_pc, 0x09)                                  \
    X(DW_OP_deref, 0x06) X(DW_OP_const1u, 0x08) X(DW_OP_constu, 0x10) X(DW_OP_consts, 0x11)        \
    X(DW_OP_drop, 0x13) X(DW_OP_and, 0x1a) X(DW_OP_minus, 0x1c) X(DW_OP_mul, 0x1e)                 \
    X(DW_OP_plus, 0x22) X(DW_OP_plus_uconst, 0x23) X(DW_OP_shl, 0x24) X(DW_OP_ge, 0x2a)            \
    X(DW_OP_lit0, 0x30) X(DW_OP_lit31, 0x4f) X(DW_OP_breg0, 0x70) X(DW_OP_breg31, 0x8f)            \
    X(DW_OP_regx, 0x90) X(DW_OP_bregx, 0x92) X(DW_OP_call_frame_cfa, 0x9c)                         \
    X(DW_OP_stack_value, 0x9f)

// clang-format on

// These make a structure of pointers, their names, and an enumeration out of such lists.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations
#define PP_POINTER_TO(result, name, parameters) result(*name) parameters;
#define PP_NAME_OF(result, name, parameters) #name,
#define PP_ENUMERATOR(name, value) name = (value),
// NOLINTEND(bugprone-macro-parentheses)

#endif
